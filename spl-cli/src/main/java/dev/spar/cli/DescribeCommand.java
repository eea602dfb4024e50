package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.api.Spar;
import dev.spar.cli.io.Streams;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "describe",
    description = "Shows how a file is read, and the type and a summary of each column.")
final class DescribeCommand extends PrintingCommand {
  @Parameters(paramLabel = "FILE", description = "Any file that T reads.")
  String file = "";

  @Option(
      names = "--part",
      paramLabel = "PART",
      description = "The sheet's name, or the separator.")
  @Nullable String part;

  @Option(names = "--header", paramLabel = "ROW", description = "The header's row, counted from 1.")
  @Nullable Integer header;

  @Option(
      names = "--locale",
      paramLabel = "TAG",
      description = "The locale of its numbers, such as de.")
  @Nullable String locale;

  @Override
  List<String> operands() {
    return List.of(file);
  }

  @Override
  Call prepare(Spar spar, Streams streams) {
    String stated = (header == null ? "" : ".header(row)") + (locale == null ? "" : ".locale(tag)");
    return spar.compile("=file(path)" + stated + "\nreturn describe@r(A1;part),describe(A1;part)")
        .call()
        .set("path", file)
        .set("part", part)
        .set("row", header)
        .set("tag", locale);
  }
}
