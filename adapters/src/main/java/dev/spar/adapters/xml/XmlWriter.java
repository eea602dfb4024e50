package dev.spar.adapters.xml;

import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.value.Formats;
import dev.spar.core.value.Texts;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes records as XML, an element to a line. */
public final class XmlWriter {
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{Nd}_.:-]*");

  private final StringBuilder out = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
  private final Set<String> validNames = new HashSet<>();
  private final boolean quotesStrings;

  private XmlWriter(boolean quotesStrings) {
    this.quotesStrings = quotesStrings;
  }

  /**
   * @param path the enclosing elements and, last, that of each record; {@code xml/row} if null
   * @param quotesStrings whether strings go in double quotes, so that they read back as strings
   */
  public static String text(Object value, @Nullable String path, boolean quotesStrings) {
    XmlWriter writer = new XmlWriter(quotesStrings);
    if (path == null
        && value instanceof Rec document
        && document.shape().size() == 1
        && !repeats(document.get(0))) {
      writer.element(document.shape().name(0), document.get(0), 1);
    } else if (path != null && !path.contains("/") && value instanceof Rec) {
      writer.element(path, value, 1);
    } else {
      String steps = path == null ? "xml/row" : path.contains("/") ? path : path + "/row";
      writer.enclose(
          List.of(steps.split("/", -1)), value instanceof Seq rows ? rows : Seq.of(value));
    }
    return writer.out.toString();
  }

  private void enclose(List<String> path, Seq records) {
    String name = checked(path.get(0));
    if (path.size() == 1) {
      for (Object member : records) {
        if (!(member instanceof Rec)) {
          throw SplException.typeMismatch(
              "xml writes records, not " + Type.of(member).description());
        }
        element(name, member, 1);
      }
    } else if (records.isEmpty() && path.size() == 2) {
      out.append('<').append(name).append("/>\n");
    } else {
      out.append('<').append(name).append(">\n");
      enclose(path.subList(1, path.size()), records);
      out.append("</").append(name).append(">\n");
    }
  }

  private void element(String name, @Nullable Object value, int depth) {
    if (depth > Element.MAX_DEPTH) {
      throw new SplException(ErrorCode.TOO_DEEP, "the value is nested too deep to write as XML");
    }
    if (value instanceof Seq members && repeats(members)) {
      members.forEach(member -> element(name, member, depth + 1));
      return;
    }
    out.append('<').append(checked(name));
    if (value == null) {
      out.append("/>\n");
      return;
    }
    out.append('>');
    if (value instanceof Rec record) {
      out.append('\n');
      for (int field = 0; field < record.shape().size(); field++) {
        element(record.shape().name(field), record.get(field), depth + 1);
      }
    } else {
      escape(spelled(value));
    }
    out.append("</").append(name).append(">\n");
  }

  private String spelled(Object value) {
    if (value instanceof ZonedDateTime instant) {
      return Formats.withOffset(instant);
    }
    return quotesStrings && value instanceof String ? "\"" + value + "\"" : Texts.inFile(value);
  }

  /** Whether a value is written as several elements of one name. */
  private static boolean repeats(@Nullable Object value) {
    return value instanceof Seq members
        && members.column().mayHold(Type.RECORD)
        && !members.isEmpty();
  }

  private String checked(String name) {
    if (validNames.add(name) && !NAME.matcher(name).matches()) {
      throw SplException.badArgument("\"" + name + "\" cannot name an XML element")
          .hint("A name starts with a letter, and has no spaces or signs but _ . and -.");
    }
    return name;
  }

  private void escape(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      switch (next) {
        case '<' -> out.append("&lt;");
        case '>' -> out.append("&gt;");
        case '&' -> out.append("&amp;");
        case '\r' -> out.append("&#13;");
        case '\n', '\t' -> out.append(next);
        default -> {
          if (next < ' ' || next >= 0xFFFE) {
            throw new SplException(
                ErrorCode.BAD_DATA, "XML cannot hold the character U+%04X".formatted((int) next));
          }
          out.append(next);
        }
      }
    }
  }
}
