package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.cli.io.Interruption;
import dev.spar.cli.io.Progress;
import dev.spar.cli.io.Streams;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = {
      "Shows a script's plans, before and after optimising.",
      "It runs the script to find them, but changes no file or database."
    },
    customSynopsis = "spl explain [OPTIONS] SCRIPT [VALUE...] [NAME=VALUE...]")
final class ExplainCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "SCRIPT", description = ScriptOperands.HELP)
  List<String> words = List.of();

  @Option(names = "--analyze", description = "Adds the rows and time of each operator.")
  boolean analyze;

  @Mixin EngineOptions engine = new EngineOptions();

  @Override
  public int run(Streams streams) throws IOException {
    Call call = ScriptOperands.call(engine.open(streams), words, streams);
    try (Interruption interruption = Interruption.of(call, streams);
        Progress progress = streams.showProgress()) {
      streams.print(call.explain(analyze).stripTrailing());
    }
    return Main.OK;
  }
}
