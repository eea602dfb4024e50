package dev.spar.cli;

import dev.spar.cli.io.Streams;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.StringJoiner;
import picocli.CommandLine.Command;

@Command(
    name = "classpath",
    description = "Prints the class path for embedding Spar and its JDBC drivers.")
final class ClasspathCommand implements Subcommand {
  @Override
  public int run(Streams streams) throws IOException {
    StringJoiner absolute = new StringJoiner(File.pathSeparator);
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      // Java leaves a wildcard as it is if it matches no jar.
      if (!entry.isEmpty() && !entry.endsWith("*")) {
        absolute.add(Path.of(entry).toAbsolutePath().normalize().toString());
      }
    }
    streams.print(absolute.toString());
    return Main.OK;
  }
}
