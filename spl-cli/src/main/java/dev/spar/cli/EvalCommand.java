package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.api.Spar;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import dev.spar.parser.Grid;
import dev.spar.parser.SplText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "eval",
    description = "Evaluates one expression and prints its value.",
    customSynopsis = "spl eval [OPTIONS] EXPR")
final class EvalCommand extends PrintingCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "EXPR",
      description = "The leading = is optional. Several words are joined by spaces.")
  List<String> words = new ArrayList<>();

  @Override
  List<String> operands() {
    return words;
  }

  @Override
  Call prepare(Spar spar, Streams streams) {
    String text = String.join(" ", words).strip();
    if (text.isEmpty()) {
      throw new UsageException("the expression is empty");
    }
    String cell = "=>$".indexOf(text.charAt(0)) >= 0 ? text : "=" + text;
    // Through a grid, so that a tab or a line end in the expression does not end its cell.
    return spar.compile(SplText.write(Grid.of(List.of(), List.of(List.of(cell))))).call();
  }
}
