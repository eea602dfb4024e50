package dev.spar.cli;

import dev.spar.cli.io.Streams;
import java.io.IOException;

/** A class that picocli fills from the command line. {@link Main} reports what it throws. */
interface Subcommand {
  /** Gives the exit status. */
  int run(Streams streams) throws IOException;
}
