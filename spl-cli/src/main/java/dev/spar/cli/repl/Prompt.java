package dev.spar.cli.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.cli.io.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The REPL on a terminal, with JLine's editing and history. */
public final class Prompt {
  private Prompt() {}

  public static void converse(Repl repl, Streams streams) throws IOException {
    try (Terminal terminal =
        TerminalBuilder.builder().system(true).dumb(true).encoding(UTF_8).build()) {
      Editing editing = new Editing(repl);
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(editing)
              .completer(editing)
              .highlighter(System.getenv("NO_COLOR") == null ? new Colours() : null)
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.INSERT_TAB, false)
              .option(LineReader.Option.HISTORY_IGNORE_SPACE, true)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
              .build();
      keepHistory(reader);
      // While a line is being typed, JLine takes the signal itself.
      terminal.handle(Terminal.Signal.INT, signal -> repl.cancel());
      streams.print("Spar. :help tells more; Ctrl-D leaves.");
      while (repl.isOpen()) {
        try {
          String typed = reader.readLine(repl.nextCell() + "> ");
          repl.enter(typed, terminal.getColumns() > 0 ? terminal.getColumns() : streams.columns());
        } catch (UserInterruptException e) {
          // Ctrl-C drops the line.
        } catch (EndOfFileException e) {
          return;
        }
      }
    }
  }

  /** Lines may hold passwords, so the folder is its owner's alone. */
  private static void keepHistory(LineReader reader) {
    String state = System.getenv("XDG_STATE_HOME");
    Path folder =
        state == null || state.isEmpty()
            ? Path.of(System.getProperty("user.home"), ".local", "state", "spar")
            : Path.of(state, "spar");
    try {
      Files.createDirectories(folder);
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      }
      reader.setVariable(LineReader.HISTORY_FILE, folder.resolve("history"));
    } catch (IOException e) {
      // Then the history lasts as long as the prompt.
    }
  }
}
