package lpdisc;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import weka.core.WekaException;

/**
 * The one Python that serves this JVM. It ends when its standard input does. A message is a count
 * of parts, each a length and its bytes; cli/filter_server.py is the other end.
 */
final class PythonProcess {
  private static final String GREETING = "lpdisc filter protocol 3";
  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static PythonProcess shared;
  private static String sharedPath;

  private final Process process;
  private final DataInputStream answers;
  private final Thread errorReader;
  private volatile String lastError = "";

  private PythonProcess(List<String> command) throws IOException {
    process = new ProcessBuilder(command).start();
    answers = new DataInputStream(new BufferedInputStream(process.getInputStream()));
    BufferedReader errors =
        new BufferedReader(new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8));
    errorReader = daemon(() -> errors.lines().forEach(line -> lastError = line));
  }

  static List<String> ask(List<byte[]> request, String path) throws Exception {
    TURN.lockInterruptibly();
    try {
      if (shared != null && !path.equals(sharedPath)) {
        shared.process.destroyForcibly().waitFor();
      }
      if (shared == null || !shared.process.isAlive()) {
        shared = start(path);
        sharedPath = path;
      }
      PythonProcess python = shared;
      return python.await(() -> python.exchange(request));
    } catch (IOException ended) {
      throw new WekaException("Python ended in the middle of a fit: " + ended.getMessage());
    } finally {
      TURN.unlock();
    }
  }

  private static PythonProcess start(String path) throws Exception {
    List<String> failures = new ArrayList<>();
    for (List<String> command : PythonFinder.commands(path)) {
      try {
        PythonProcess python = new PythonProcess(command);
        return python.await(python::greeted);
      } catch (IOException unfit) {
        boolean isAbsent = String.valueOf(unfit.getMessage()).startsWith("Cannot run program");
        String cause = isAbsent ? "Cannot run program" : unfit.getMessage();
        failures.add(command.get(0) + "\n    " + cause);
      }
    }
    // In short lines, because the Explorer does not wrap them.
    throw new WekaException(
        "Training this needs Python 3.11 or later,\n"
            + "with the version of pyweka-lpdisc that this jar came from.\n"
            + "Install or upgrade it with pip, and name that Python\n"
            + "in the option called python, or in LPDISC_PYTHON.\nTried:\n"
            + String.join("\n", failures));
  }

  /** A Python's own start-up files may print first. */
  private PythonProcess greeted() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = answers.read(); next >= 0; next = answers.read()) {
      if (next != '\n') {
        line.append((char) next);
      } else if (line.toString().endsWith(GREETING)) {
        return this;
      } else if (line.indexOf("lpdisc filter protocol") >= 0) {
        lastError = "it is another version";
        break;
      } else {
        line.setLength(0);
      }
    }
    throw new EOFException();
  }

  private List<String> exchange(List<byte[]> request) throws IOException {
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(process.getOutputStream()));
    out.writeInt(request.size());
    for (byte[] part : request) {
      out.writeInt(part.length);
      out.write(part);
    }
    out.flush();
    List<String> parts = new ArrayList<>();
    for (int left = answers.readInt(); left > 0; left--) {
      byte[] part = new byte[answers.readInt()];
      answers.readFully(part);
      parts.add(new String(part, StandardCharsets.UTF_8));
    }
    return parts;
  }

  /**
   * Waits for the work's result. Reading a pipe cannot be interrupted, so another thread does it.
   * Stopping ends Python.
   */
  private <T> T await(Callable<T> work) throws IOException, InterruptedException {
    FutureTask<T> task = new FutureTask<>(work);
    boolean answered = false;
    try {
      daemon(task);
      T answer = task.get();
      answered = true;
      return answer;
    } catch (ExecutionException broken) {
      String status =
          process.waitFor(2, TimeUnit.SECONDS) ? "exit status " + process.exitValue() : "";
      errorReader.join(500);
      throw new IOException((status + " " + lastError).strip(), broken.getCause());
    } finally {
      if (!answered) {
        shared = null;
        process.destroyForcibly();
      }
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "lpdisc-python");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
