package dev.spar.cli;

import dev.spar.api.Spar;
import dev.spar.cli.io.Streams;
import dev.spar.cli.print.Manual;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "help", description = "Describes a function, or lists them all.")
final class HelpCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "FUNCTION", description = "As in sort or A.sort.")
  @Nullable String subject;

  @Spec @Nullable CommandSpec spec;

  @Override
  public int run(Streams streams) throws IOException {
    Manual manual = new Manual(Spar.open().reference(), streams.columns());
    if (subject == null) {
      streams.print(manual.index());
      streams.print("spl help FUNCTION describes one. spl --help lists the commands.");
    } else if (spec != null
        && spec.root().subcommands().containsKey(subject)
        && !manual.has(subject)) {
      return Commands.run(List.of(subject, "--help"), streams);
    } else {
      streams.print(manual.entry(subject));
    }
    return Main.OK;
  }
}
