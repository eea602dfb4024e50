package dev.spar.cli.repl;

import dev.spar.api.Reference;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jspecify.annotations.Nullable;

/** Tells JLine when an entry is whole, and completes functions, options, fields and variables. */
public final class Editing implements Parser, Completer {
  private final Repl repl;

  public Editing(Repl repl) {
    this.repl = repl;
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && Entry.isUnfinished(line)) {
      throw new EOFError(-1, -1, "the block goes on");
    }
    int start = cursor;
    while (start > 0 && isWordPart(line.charAt(start - 1))) {
      start--;
    }
    return new Word(line, start == 1 && line.startsWith(":") ? 0 : start, cursor);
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
    if (word.startsWith(":")) {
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
