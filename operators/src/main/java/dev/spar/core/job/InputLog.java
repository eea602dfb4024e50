package dev.spar.core.job;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a job has read, so that what was learnt from its run can be kept until that changes. */
public final class InputLog {
  private record Version(long modified, long size) {
    static Version of(Path path) {
      return new Version(path.toFile().lastModified(), path.toFile().length());
    }
  }

  private final Map<Path, Version> files = new ConcurrentHashMap<>();
  private volatile boolean hasRemote;

  public void add(Path file) {
    files.computeIfAbsent(file, Version::of);
  }

  /**
   * Notes that a job, if it keeps a log, reads something whose changes cannot be seen, such as a
   * database.
   */
  public static void addRemote(Job job) {
    InputLog log = job.service(InputLog.class);
    if (log != null) {
      log.hasRemote = true;
    }
  }

  public boolean hasRemote() {
    return hasRemote;
  }

  public boolean hasChangedFile() {
    return files.entrySet().stream()
        .anyMatch(file -> !file.getValue().equals(Version.of(file.getKey())));
  }
}
