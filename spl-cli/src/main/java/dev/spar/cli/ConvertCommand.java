package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.spar.parser.Grid;
import dev.spar.parser.ScriptFormatException;
import dev.spar.parser.SplText;
import dev.spar.parser.SplxFormat;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Converts a script between .spl, .splx and .dfx.")
final class ConvertCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "IN", description = "A script, or - for standard input.")
  String source = "";

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "Its extension gives the format; - prints .spl text.")
  String target = "";

  @Mixin EngineOptions engine = new EngineOptions();

  @Override
  public int run(Streams streams) throws IOException {
    String name = target.toLowerCase(Locale.ROOT);
    boolean asText = name.endsWith(".spl") || name.equals("-");
    if (!asText && !name.endsWith(".splx") && !name.endsWith(".dfx")) {
      throw new UsageException(target + " must end in .spl, .splx or .dfx");
    }
    Grid grid = ScriptOperands.load(engine.open(streams), source, streams).grid();
    byte[] bytes;
    try {
      bytes = asText ? SplText.write(grid).getBytes(UTF_8) : SplxFormat.write(grid);
    } catch (ScriptFormatException e) {
      streams.tell(source + ": " + e.getMessage());
      return Main.FAILED;
    }
    if (name.equals("-")) {
      streams.out().write(bytes);
    } else {
      replace(Path.of(target), bytes);
    }
    return Main.OK;
  }

  private static void replace(Path file, byte[] bytes) throws IOException {
    Path stage = file.resolveSibling(".spar-" + UUID.randomUUID() + ".tmp");
    try {
      Files.move(Files.write(stage, bytes, CREATE_NEW), file, ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      throw new IOException("cannot write " + file + ": there is no such folder", e);
    } catch (AccessDeniedException e) {
      throw new IOException("cannot write " + file + ": permission is denied", e);
    } finally {
      Files.deleteIfExists(stage);
    }
  }
}
