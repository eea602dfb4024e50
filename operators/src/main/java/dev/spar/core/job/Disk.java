package dev.spar.core.job;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The calls through which a job reads and changes data files. A test lends the job one that fails.
 */
public class Disk {
  public static Disk of(Job job) {
    return job.service(Disk.class, Disk::new);
  }

  public FileChannel open(Path path, OpenOption... options) throws IOException {
    return FileChannel.open(path, options);
  }

  /** Puts a file in another's place, in one step. */
  public void move(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }
}
