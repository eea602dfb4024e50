package dev.spar.cli;

import dev.spar.api.Problem;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Finds syntax errors, unknown functions and options, without running.")
final class CheckCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "SCRIPT",
      description = "A file, or - for standard input.")
  List<String> scripts = List.of();

  @Mixin EngineOptions engine = new EngineOptions();

  @Override
  public int run(Streams streams) throws IOException {
    Spar spar = engine.open(streams);
    int status = Main.OK;
    for (String name : scripts) {
      try {
        for (Problem problem : ScriptOperands.load(spar, name, streams).check()) {
          streams.print(problem.toString());
          status =
              Math.max(
                  status, problem.severity() == Problem.Severity.ERROR ? Main.FAILED : Main.OK);
        }
      } catch (SparException e) {
        streams.print(Objects.requireNonNull(e.getMessage()));
        status = Math.max(status, Main.FAILED);
      } catch (UsageException e) {
        streams.tell("spl: " + e.getMessage());
        status = Main.WRONG_USAGE;
      }
    }
    return status;
  }
}
