package dev.spar.cli.repl;

import dev.spar.api.Fields;
import dev.spar.api.Members;
import dev.spar.api.Reference;
import dev.spar.api.Result;
import dev.spar.api.Rows;
import dev.spar.api.Session;
import dev.spar.api.Spar;
import dev.spar.api.SparException;
import dev.spar.cli.io.CellText;
import dev.spar.cli.io.Interruption;
import dev.spar.cli.io.Progress;
import dev.spar.cli.io.ScriptFiles;
import dev.spar.cli.io.Streams;
import dev.spar.cli.io.UsageException;
import dev.spar.cli.print.FittedTable;
import dev.spar.cli.print.Manual;
import dev.spar.cli.print.Printer;
import dev.spar.parser.Address;
import dev.spar.parser.Grid;
import dev.spar.parser.ScriptFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A script that grows by an entry at a time. An entry that fails is left out of it. */
public final class Repl {
  static final List<String> COMMANDS =
      List.of(":describe", ":help", ":list", ":quit", ":save", ":vars");

  private static final int PREVIEWED = 10;
  private static final String HELP =
      """
      Each line is a cell, which later lines can use.
      Indent the block of a for, if or func; an empty
      line ends it. A select runs as SQL on files.
      Tab completes. Ctrl-C stops a job.
        :help NAME  describes a function
        :list       shows the script so far
        :save FILE  writes it to a new file
        :describe F shows how the file F is read, and sums up its columns
        :vars       shows the variables
        :quit       leaves, as Ctrl-D does""";

  private final Spar spar;
  private final Session session;
  private final Streams streams;
  private final Set<String> fields = new TreeSet<>();
  private List<List<String>> rows = List.of();
  private @Nullable Reference reference;
  private boolean open = true;
  private boolean failed;

  public Repl(Spar spar, Session session, Streams streams) {
    this.spar = spar;
    this.session = session;
    this.streams = streams;
  }

  public boolean isOpen() {
    return open;
  }

  public boolean hasFailed() {
    return failed;
  }

  /** The cell that the next entry starts in. */
  Address nextCell() {
    return new Address(rows.size() + 1, 1);
  }

  Reference reference() {
    if (reference == null) {
      reference = spar.reference();
    }
    return reference;
  }

  /** Where relative paths start. */
  Path home() {
    return spar.home();
  }

  /** The variables, and the fields of every value that was shown. */
  Set<String> names() {
    Set<String> names = new TreeSet<>(fields);
    names.addAll(session.variables().keySet());
    return names;
  }

  /** Stops the entry that is running, from any thread. */
  void cancel() {
    session.cancel(Interruption.REASON);
  }

  /**
   * @param columns the terminal's present width, or 0 if there is none
   */
  public void enter(String typed, int columns) throws IOException {
    try (Progress progress = streams.showProgress()) {
      if (typed.strip().startsWith(":")) {
        obey(typed.strip().split("\\s+", 2), columns);
      } else if (!typed.isBlank()) {
        run(typed, columns);
      }
    } catch (SparException | UsageException | ScriptFormatException e) {
      failed = true;
      streams.tell(Objects.requireNonNull(e.getMessage()));
    }
  }

  private void run(String typed, int columns) throws IOException {
    List<List<String>> entry = Entry.rows(typed);
    List<List<String>> longer = new ArrayList<>(rows);
    longer.addAll(entry);
    Grid grid = Grid.of(List.of(), longer);
    Address start = nextCell();
    Object value = session.edit(spar.compileGrid("", grid)).runFrom(start);
    Object shown = value instanceof Rows cursor ? session.preview(cursor, PREVIEWED) : value;
    rows = longer;
    if (Entry.startsBlock(typed)) {
      return;
    }
    Printer printer = Printer.of("table", streams.out(), columns);
    if (value instanceof Rows && printer instanceof FittedTable table) {
      table.printStart((Members) Objects.requireNonNull(shown));
    } else if (shown != null || (entry.size() == 1 && grid.text(start).startsWith("="))) {
      printer.printAll(Collections.singletonList(shown == null ? "null" : shown));
    }
    if (shown instanceof Members members) {
      fields.addAll(members.fields());
    } else if (shown instanceof Fields record) {
      fields.addAll(record.names());
    }
  }

  private void obey(String[] words, int columns) throws IOException {
    String operand = words.length > 1 ? words[1] : "";
    switch (words[0]) {
      case ":help" ->
          streams.print(operand.isEmpty() ? HELP : new Manual(reference(), columns).entry(operand));
      case ":list" -> {
        for (int row = 0; row < rows.size(); row++) {
          streams.print((row + 1) + "\t" + String.join("\t", rows.get(row)));
        }
      }
      case ":describe" -> describe(operand, columns);
      case ":save" -> save(operand);
      case ":vars" -> {
        for (var variable : session.variables().entrySet()) {
          String line = variable.getKey() + " = " + CellText.of(variable.getValue(), 200);
          streams.print(columns > 0 ? CellText.fit(line, columns) : line);
        }
      }
      case ":quit", ":q", ":exit" -> open = false;
      default -> throw new UsageException("the commands are " + String.join(", ", COMMANDS));
    }
  }

  private void describe(String file, int columns) throws IOException {
    if (file.isEmpty()) {
      throw new UsageException(":describe needs the name of a file");
    }
    try (Result result =
        spar.compile("return describe@r(path),describe(path)")
            .call()
            .set("path", file)
            .withInstants()
            .run()) {
      Printer.of("table", streams.out(), columns).printAll(result.values());
    }
  }

  private void save(String name) {
    if (name.isEmpty()
        || name.equals("-")
        || name.indexOf('\0') >= 0
        || Files.exists(Path.of(name))) {
      throw new UsageException(":save needs the name of a file that does not exist yet");
    }
    try {
      ScriptFiles.write(spar, Grid.of(List.of(), rows), name);
    } catch (IOException | ScriptFormatException e) {
      throw new UsageException(Objects.requireNonNull(e.getMessage()));
    }
  }
}
