package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.api.Spar;
import dev.spar.cli.io.Streams;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs a script and prints its result.",
    customSynopsis = "spl run [OPTIONS] SCRIPT [VALUE...] [NAME=VALUE...]")
final class RunCommand extends PrintingCommand {
  @Parameters(arity = "1..*", paramLabel = "SCRIPT", description = ScriptOperands.HELP)
  List<String> words = new ArrayList<>();

  @Override
  List<String> operands() {
    return words;
  }

  @Override
  Call prepare(Spar spar, Streams streams) throws IOException {
    return ScriptOperands.call(spar, words, streams);
  }
}
