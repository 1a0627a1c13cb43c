# Source this to start PostgreSQL and MariaDB on sockets in a temporary folder, until the shell ends.
# It sets the two variables that the SQL tests read.
databases="$(mktemp -d)"
postgres_bin="$(dirname "$(ls /usr/lib/postgresql/*/bin/initdb | tail -n 1)")"
as_owner=()
if [ "$(id -u)" = 0 ]; then  # neither server will run as root
    chown nobody "$databases"
    as_owner=(runuser -u nobody --)
fi
stop_databases() {
    kill "$(head -n 1 "$databases/postgres/postmaster.pid")" "$(cat "$databases/mariadb.pid")" || true
}
trap stop_databases EXIT
(
    cd "$databases"
    "${as_owner[@]}" "$postgres_bin/initdb" -D postgres -U test -A trust -E UTF8 --no-locale --no-sync
    "${as_owner[@]}" "$postgres_bin/pg_ctl" -D postgres -l postgres.log -w start \
        -o "-k $databases -c listen_addresses= -c fsync=off"
    "${as_owner[@]}" mariadb-install-db --no-defaults --datadir="$databases/mariadb" --skip-test-db
    "${as_owner[@]}" /usr/sbin/mariadbd --no-defaults --datadir="$databases/mariadb" --skip-networking \
        --skip-grant-tables --socket="$databases/mariadb.sock" --pid-file="$databases/mariadb.pid" 2> mariadb.log &
    for _ in $(seq 120); do [ -S mariadb.sock ] && exit; sleep 0.5; done
    cat mariadb.log >&2
    exit 1
) > /dev/null
export LPDISC_POSTGRES="$databases" LPDISC_MARIADB="$databases/mariadb.sock"
