package lpdisc;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weka.core.Instances;

/** The commands that may start our Python, in the order in which to try them. */
final class PythonFinder {
  private PythonFinder() {}

  static List<List<String>> commands(String path) {
    String chosen = path.isEmpty() ? System.getenv("LPDISC_PYTHON") : path;
    if (chosen != null && !chosen.isBlank()) {
      return List.of(serving(chosen));
    }
    List<Path> pythons = new ArrayList<>();
    if (System.getProperty("lpdisc.python") != null) {
      pythons.add(Path.of(System.getProperty("lpdisc.python")));
    }
    for (Class<?> inJar : List.of(PythonFinder.class, Instances.class)) {
      try {
        addBeside(
            Path.of(inJar.getProtectionDomain().getCodeSource().getLocation().toURI()), pythons);
      } catch (IOException | URISyntaxException | RuntimeException notFromAFile) {
        continue;
      }
    }
    List<List<String>> commands =
        pythons.stream()
            .distinct()
            .map(python -> serving(python.toString()))
            .collect(Collectors.toList());
    commands.add(List.of("lpdisc", "serve"));
    return commands;
  }

  /** A Weka package names the Python that built it. A jar from pip lies inside its environment. */
  private static void addBeside(Path jar, List<Path> pythons) throws IOException {
    Path note = jar.resolveSibling("python.txt");
    if (Files.exists(note)) {
      pythons.add(Path.of(Files.readString(note).strip()));
    }
    for (Path folder = jar.getParent(); folder != null; folder = folder.getParent()) {
      if (folder.endsWith("site-packages") || folder.endsWith("dist-packages")) {
        Path above = folder.getParent();
        Stream.of(
                above.getParent().resolveSibling("bin").resolve(above.getFileName()),
                above.resolveSibling("Scripts").resolve("python.exe"),
                above.resolveSibling("python.exe"))
            .filter(Files::isExecutable)
            .forEach(pythons::add);
      }
    }
  }

  /**
   * Returns the command that starts our server in this Python. -P keeps files in the current folder
   * from being imported.
   */
  private static List<String> serving(String python) {
    return List.of(python, "-P", "-m", "pyweka_lpdisc", "serve");
  }
}
