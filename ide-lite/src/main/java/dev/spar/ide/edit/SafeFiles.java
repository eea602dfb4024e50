package dev.spar.ide.edit;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Properties;
import java.util.UUID;

/** Writes files whole or not at all. */
public final class SafeFiles {
  private SafeFiles() {}

  /** A file that exists keeps its permissions, and a link still leads to it. */
  static void replace(Path file, ByteBuffer bytes) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file;
    if (exists && !Files.isWritable(target)) {
      throw new AccessDeniedException(file.toString());
    }
    Path draft = target.resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      try (FileChannel out =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        if (exists && isPosix(target)) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        while (bytes.hasRemaining()) {
          out.write(bytes);
        }
        out.force(true);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Makes a folder, if it is missing, that only its owner may enter. */
  static Path privateFolder(Path folder) throws IOException {
    return isPosix(folder)
        ? Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectories(folder);
  }

  public static void store(Path file, Properties entries) throws IOException {
    StringWriter text = new StringWriter();
    entries.store(text, null);
    privateFolder(file.toAbsolutePath().resolveSibling(""));
    replace(file, StandardCharsets.UTF_8.encode(text.toString()));
  }

  /** No entries if the file is missing or damaged. */
  public static Properties load(Path file) {
    try (Reader text = Files.newBufferedReader(file)) {
      Properties entries = new Properties();
      entries.load(text);
      return entries;
    } catch (IOException | IllegalArgumentException e) {
      return new Properties();
    }
  }

  /** Why a file could not be read or written, in words for a user. */
  public static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "the file or its folder is read-only";
    } else if (failure instanceof NoSuchFileException) {
      return "there is no such folder or file";
    }
    return String.valueOf(
        failure instanceof FileSystemException known ? known.getReason() : failure.getMessage());
  }
}
