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
      if (!entry.isEmpty() && !entry.endsWith("*") && !isLoggingBackEnd(entry)) {
        absolute.add(Path.of(entry).toAbsolutePath().normalize().toString());
      }
    }
    streams.print(absolute.toString());
    return Main.OK;
  }

  /** They keep the command quiet, but in an application they would fight with its own logging. */
  private static boolean isLoggingBackEnd(String entry) {
    String name = new File(entry).getName();
    return name.startsWith("slf4j-nop-") || name.startsWith("log4j-to-slf4j-");
  }
}
