package dev.spar.cli;

import dev.spar.api.Call;
import dev.spar.api.JavaValues;
import dev.spar.api.Spar;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Runs SQL over files and data sources, and prints its result.",
    customSynopsis = "spl sql [OPTIONS] QUERY [VALUE...]")
final class SqlCommand extends PrintingCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "QUERY",
      description = "The query, or - for standard input; then a value for each ? in it.")
  List<String> words = new ArrayList<>();

  @Option(
      names = "--source",
      paramLabel = "NAME",
      description = "Sends the query to a data source of the configuration.")
  @Nullable String source;

  @Override
  List<String> operands() {
    return words;
  }

  @Override
  Call prepare(Spar spar, Streams streams) throws IOException {
    String query = words.get(0).equals("-") ? streams.readAll() : words.get(0);
    List<@Nullable Object> values = new ArrayList<>();
    for (String word : words.subList(1, words.size())) {
      values.add(JavaValues.argument(word));
    }
    if (!values.isEmpty() && !query.contains("?")) {
      throw new UsageException("there is no ? for " + words.get(1) + ". Put the query in quotes.");
    }
    Call call =
        source == null
            ? spar.sql(query).call()
            : spar.compile("=connect(source).cursor@x(query" + ",?".repeat(values.size()) + ")")
                .call()
                .set("source", source)
                .set("query", query);
    return call.placeholders(values);
  }
}
