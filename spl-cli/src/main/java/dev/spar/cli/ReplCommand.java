package dev.spar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.api.Session;
import dev.spar.api.Spar;
import dev.spar.cli.io.Interruption;
import dev.spar.cli.io.Streams;
import dev.spar.cli.repl.Entry;
import dev.spar.cli.repl.Prompt;
import dev.spar.cli.repl.Repl;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "repl", description = "Starts a prompt whose lines are the cells A1, A2, ...")
final class ReplCommand implements Subcommand {
  @Mixin EngineOptions engine = new EngineOptions();

  @Override
  public int run(Streams streams) throws IOException {
    Spar spar = engine.open(streams);
    Session session = spar.session().withInstants();
    try (Interruption interruption =
            new Interruption(() -> session.cancel(Interruption.REASON), session::close, streams);
        session) {
      Repl repl = new Repl(spar, session, streams);
      if (streams.isInteractive()) {
        Prompt.converse(repl, streams);
        return Main.OK;
      }
      readLines(repl, streams);
      return repl.hasFailed() ? Main.FAILED : Main.OK;
    }
  }

  /** Without a terminal there is no prompt, and a block also ends at a line that is outside it. */
  private static void readLines(Repl repl, Streams streams) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(streams.in(), UTF_8));
    String line = lines.readLine();
    while (line != null && repl.isOpen()) {
      StringBuilder entry = new StringBuilder(line);
      boolean isBlock = Entry.isUnfinished(line);
      if (isBlock) {
        while ((line = lines.readLine()) != null && Entry.continuesBlock(line)) {
          entry.append('\n').append(line);
        }
      }
      repl.enter(entry.toString(), streams.columns());
      line = isBlock || !repl.isOpen() ? line : lines.readLine();
    }
  }
}
