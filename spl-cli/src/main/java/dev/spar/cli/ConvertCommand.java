package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.Spar;
import dev.spar.cli.io.ScriptFiles;
import dev.spar.cli.io.Streams;
import dev.spar.parser.Grid;
import dev.spar.parser.ScriptFormatException;
import dev.spar.parser.SplText;
import java.io.IOException;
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
    Spar spar = engine.open(streams);
    Grid grid = ScriptOperands.load(spar, source, streams).grid();
    try {
      if (target.equals("-")) {
        streams.out().write(SplText.write(grid).getBytes(UTF_8));
      } else {
        ScriptFiles.write(spar, grid, target);
      }
      return Main.OK;
    } catch (ScriptFormatException e) {
      streams.tell(source + ": " + e.getMessage());
      return Main.FAILED;
    }
  }
}
