package dev.spar.it.differential;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes generated scripts as cases without answers, for esProc to answer. Planned and plain runs
 * share their operators, so only another implementation shows a fault that both have.
 */
public final class PortableCases {
  private PortableCases() {}

  /** Takes a folder for the cases and their data, the first seed, and the number of scripts. */
  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    long first = Long.parseLong(args[1]);
    DataFiles.writeAll(Files.createDirectories(folder.resolve("data")));
    StringBuilder cases = new StringBuilder();
    for (long seed = first; seed < first + Integer.parseInt(args[2]); seed++) {
      cases.append("=== seed-%d\n%s\n---\n\n".formatted(seed, ScriptWriter.write(seed, true)));
    }
    Files.writeString(folder.resolve("generated.cases"), cases);
  }
}
