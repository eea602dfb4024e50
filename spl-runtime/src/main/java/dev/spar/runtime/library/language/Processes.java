package dev.spar.runtime.library.language;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.job.Job;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs other programs. What they print goes where the script's own output goes. */
final class Processes {
  private Processes() {}

  static @Nullable Integer run(List<String> command, boolean detached, Job job) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(job.settings().home().toFile())
            .redirectErrorStream(true);
    try {
      Process process =
          (detached ? builder.redirectOutput(ProcessBuilder.Redirect.DISCARD) : builder).start();
      process.getOutputStream().close();
      return detached ? null : waitFor(process, job);
    } catch (IOException e) {
      throw new SplException(
          ErrorCode.IO, "cannot run " + command.get(0) + ": " + e.getMessage(), e);
    }
  }

  private static int waitFor(Process process, Job job) throws IOException {
    try (BufferedReader output = process.inputReader()) {
      char[] buffer = new char[4096];
      for (boolean alive = true; alive; ) {
        alive = !Locks.waitUntil(() -> !process.isAlive(), 5, job);
        for (int count; output.ready() && (count = output.read(buffer)) > 0; ) {
          job.checkCancelled();
          job.print(new String(buffer, 0, count));
        }
      }
      return process.exitValue();
    } finally {
      process.destroy();
    }
  }
}
