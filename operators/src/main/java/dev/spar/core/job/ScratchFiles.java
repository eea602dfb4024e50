package dev.spar.core.job;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names the files that a job needs only while it runs. A name tells the machine and the process, so
 * that whoever next uses the folder can delete what a killed process left there.
 */
public final class ScratchFiles {
  private static final long SWEEP_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int MOST_REMEMBERED = 1000;
  private static final String MACHINE = ".spar-" + Integer.toHexString(machine().hashCode()) + "-";
  private static final Pattern NAME =
      Pattern.compile(Pattern.quote(MACHINE) + "(\\d{1,18})-\\w+\\.tmp");
  private static final Map<Path, Long> SWEPT = new ConcurrentHashMap<>();

  private ScratchFiles() {}

  /** A path in this folder that nothing has. */
  public static Path newName(Path folder) {
    return folder.resolve(
        prefixIn(folder) + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp");
  }

  /** The start of a name in this folder. The caller adds letters or digits, and ".tmp". */
  static String prefixIn(Path folder) {
    long now = System.nanoTime();
    Long last = SWEPT.get(folder);
    if (last == null || now - last > SWEEP_NANOS) {
      if (SWEPT.size() > MOST_REMEMBERED) {
        SWEPT.clear();
      }
      SWEPT.put(folder, now);
      sweep(folder);
    }
    return MACHINE + ProcessHandle.current().pid() + "-";
  }

  private static void sweep(Path folder) {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (name.matches() && isGone(Long.parseLong(name.group(1)), file)) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException | DirectoryIteratorException e) {
      // What cannot be tidied does not stop the job.
    }
  }

  /** Another user's process may be hidden from this one, so their files are left alone. */
  private static boolean isGone(long process, Path file) throws IOException {
    return ProcessHandle.of(process).isEmpty()
        && Files.getOwner(file).getName().endsWith(System.getProperty("user.name"));
  }

  /** A process number means nothing on another host, or in another container. */
  private static String machine() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname"))
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
    } catch (IOException notLinux) {
      return Objects.requireNonNullElse(
          System.getenv("COMPUTERNAME"), System.getProperty("java.io.tmpdir"));
    }
  }
}
