package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.spar.parser.Grid;
import dev.spar.parser.SplText;
import dev.spar.parser.SplxFormat;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;

/** Writes a script whole, or leaves its file as it was. */
final class ScriptFiles {
  private ScriptFiles() {}

  /** The extension gives the format. */
  static void write(Grid grid, String name) throws IOException {
    byte[] bytes =
        switch (name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
          case ".spl" -> SplText.write(grid).getBytes(UTF_8);
          case ".splx", ".dfx" -> SplxFormat.write(grid);
          default -> throw new UsageException(name + " must end in .spl, .splx or .dfx");
        };
    Path file = Path.of(name);
    Path stage = file.resolveSibling(".spar-" + UUID.randomUUID() + ".tmp");
    try {
      Files.move(Files.write(stage, bytes, CREATE_NEW), file, ATOMIC_MOVE);
    } catch (FileSystemException e) {
      String reason =
          e instanceof NoSuchFileException
              ? "there is no such folder"
              : e instanceof AccessDeniedException ? "permission is denied" : e.getReason();
      throw new IOException("cannot write " + name + ": " + reason, e);
    } finally {
      if (Files.exists(stage)) {
        Files.delete(stage);
      }
    }
  }
}
