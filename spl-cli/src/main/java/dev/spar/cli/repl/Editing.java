package dev.spar.cli.repl;

import dev.spar.api.Reference;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jspecify.annotations.Nullable;

/** Tells JLine when an entry is whole, and completes functions, options, names and paths. */
public final class Editing implements Parser, Completer {
  /** The end of a line where a path is being typed without quotes. */
  private static final Pattern TABLE =
      Pattern.compile("(?i)\\b(?:from|join|into)\\s+([^\\s,()'\"{]*)$");

  private static final String SAVE = ":save ";

  private final Repl repl;

  public Editing(Repl repl) {
    this.repl = repl;
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && Entry.isUnfinished(line)) {
      throw new EOFError(-1, -1, "the block goes on");
    }
    int path = startOfPath(line.substring(0, cursor));
    if (path >= 0) {
      return new Word(line, path, cursor);
    }
    int start = cursor;
    while (start > 0 && isWordPart(line.charAt(start - 1))) {
      start--;
    }
    return new Word(line, start == 1 && line.startsWith(":") ? 0 : start, cursor);
  }

  /** Where the path begins that a line ends with, in an open quote or as a table; else -1. */
  private static int startOfPath(String line) {
    if (line.startsWith(SAVE)) {
      return SAVE.length();
    }
    boolean isQuery = Entry.isQuery(line);
    int open = -1;
    for (int at = 0; at < line.length(); at++) {
      char character = line.charAt(at);
      if (open < 0) {
        open = character == '"' || (isQuery && character == '\'') ? at : open;
      } else if (character == line.charAt(open)) {
        open = -1;
      } else if (character == '\\' && !isQuery) {
        at++;
      }
    }
    Matcher table = TABLE.matcher(line);
    return open >= 0 ? open + 1 : isQuery && table.find() ? table.start(1) : -1;
  }

  /** What lies in the folder that a path has reached. Hidden files wait for their dot. */
  private void addPaths(String typed, List<Candidate> candidates) {
    String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(repl.home().resolve(folder))) {
      for (Path entry : entries) {
        String name = entry.getFileName() + (Files.isDirectory(entry) ? "/" : "");
        if (!name.startsWith(".") || typed.startsWith(".", folder.length())) {
          candidates.add(new Candidate(folder + name, name, null, null, null, null, false));
        }
      }
    } catch (IOException | InvalidPathException | DirectoryIteratorException e) {
      // Then there is nothing to offer.
    }
  }

  private static boolean isWordPart(char character) {
    return Character.isLetterOrDigit(character) || character == '_' || character == '@';
  }

  @Override
  public boolean isEscapeChar(char character) {
    return false;
  }

  @Override
  public void complete(@Nullable LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String word = line.word();
    String before = line.line().substring(0, line.cursor() - word.length());
    Reference reference = repl.reference();
    if (startOfPath(before + word) >= 0) {
      addPaths(word, candidates);
    } else if (word.startsWith(":")) {
      Repl.COMMANDS.forEach(command -> candidates.add(new Candidate(command)));
    } else if (word.contains("@")) {
      int at = word.indexOf('@');
      for (Reference.Option option : reference.options(word.substring(0, at))) {
        if (word.indexOf(option.letter(), at) < 0) {
          candidates.add(candidate(word + option.letter(), option.doc()));
        }
      }
    } else if (before.startsWith(":")) {
      reference.names().forEach(name -> candidates.add(candidate(name, null)));
    } else {
      repl.names().forEach(name -> candidates.add(candidate(name, null)));
      for (String name : reference.complete(word, before.endsWith("."))) {
        candidates.add(candidate(name, null));
      }
    }
  }

  /** One that is not followed by a space. */
  private static Candidate candidate(String text, @Nullable String description) {
    return new Candidate(text, text, null, description, null, null, false);
  }

  /** The part of a name that stands before the cursor. */
  private record Word(String line, int start, int cursor) implements CompletingParsedLine {
    @Override
    public String word() {
      return line.substring(start, cursor);
    }

    @Override
    public int wordCursor() {
      return cursor - start;
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return wordCursor();
    }

    @Override
    public int rawWordLength() {
      return wordCursor();
    }
  }
}
