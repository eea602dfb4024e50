package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the tags of a workbook's UTF-8 XML without making an object for any, which is
 * several times faster than StAX on a sheet. Names lose their prefixes, and a DTD is an error.
 */
final class TagScanner implements Closeable {
  private static final int LONGEST_TOKEN = 8 << 20;
  private static final int EXACT_DIGITS = 15;
  private static final Pattern MARKUP =
      Pattern.compile("&(#?\\w+);|<!\\[CDATA\\[(.*?)]]>|<!--.*?-->|<\\?.*?\\?>", Pattern.DOTALL);

  private final InputStream in;
  private byte[] bytes = new byte[1 << 16];
  private int limit;
  private int textFrom;
  private int textTo;
  private int tagEnd;
  private int nameFrom;
  private int nameTo;
  private boolean closing;
  private boolean empty;
  private int depth;

  /** For each attribute, where its name starts and ends, and where its value does. */
  private int[] attributes = new int[32];

  private int attributesEnd;

  TagScanner(InputStream in) {
    this.in = in;
  }

  /** Moves to the next tag; false at the end of the part. */
  boolean next() throws IOException {
    textFrom = tagEnd;
    while (!scanTag()) {
      if (!refill()) {
        if (depth != 0) {
          throw new IOException("the XML is cut short");
        }
        return false;
      }
    }
    depth += closing ? -1 : empty ? 0 : 1;
    return true;
  }

  /** Moves to the next tag inside an open element; false on reaching its end tag. */
  boolean nextWithin(String element) throws IOException {
    return next() && !(closing && spells(nameFrom, nameTo, element));
  }

  boolean opens(String element) {
    return !closing && spells(nameFrom, nameTo, element);
  }

  /** Whether the tag starts or ends such an element. */
  boolean names(String element) {
    return spells(nameFrom, nameTo, element);
  }

  /** Whether the tag is both start and end. */
  boolean isEmpty() {
    return empty;
  }

  /** A handle on an attribute of the tag; -1 if it is missing or empty. */
  int find(String attribute) {
    for (int i = 0; i < attributesEnd; i += 4) {
      if (spells(attributes[i], attributes[i + 1], attribute)) {
        return attributes[i + 2] < attributes[i + 3] ? i : -1;
      }
    }
    return -1;
  }

  /** The value of an attribute, empty if there is none. */
  String attribute(String name) throws IOException {
    int found = find(name);
    return found < 0 ? "" : decode(attributes[found + 2], attributes[found + 3]);
  }

  boolean valueIs(int attribute, String value) {
    return spells(attributes[attribute + 2], attributes[attribute + 3], value);
  }

  int intValue(int attribute) throws IOException {
    return (int) number(attributes[attribute + 2], attributes[attribute + 3]);
  }

  /** The column, from 0, of a value such as {@code AB12}. */
  int columnValue(int attribute) {
    int column = 0;
    int from = attributes[attribute + 2];
    from += bytes[from] == '$' ? 1 : 0;
    for (int i = from; bytes[i] >= 'A' && i < from + 4; i++) {
      column = column * 26 + (bytes[i] & 0x1F);
    }
    return column - 1;
  }

  /** Whether nothing but white space stands before the tag. */
  boolean textIsBlank() {
    int at = textFrom;
    while (at < textTo && (bytes[at] & 0xFF) <= ' ') {
      at++;
    }
    return at == textTo;
  }

  double textAsNumber() throws IOException {
    return number(textFrom, textTo);
  }

  /** The text before the tag, as UTF-8. */
  byte[] text() throws IOException {
    for (int i = textFrom; i < textTo; i++) {
      byte next = bytes[i];
      if (next < ' ' || next == '&' || next == '<' || next == '_') {
        return decode(textFrom, textTo).getBytes(UTF_8);
      }
    }
    return Arrays.copyOfRange(bytes, textFrom, textTo);
  }

  private double number(int from, int to) throws IOException {
    long digits = 0;
    long scale = 0;
    int first = bytes[from] == '-' ? from + 1 : from;
    boolean plain = to > first && to - first <= EXACT_DIGITS;
    for (int i = first; plain && i < to; i++) {
      int digit = bytes[i] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
        scale *= 10;
      } else {
        plain = bytes[i] == '.' && scale == 0;
        scale = 1;
      }
    }
    if (plain) {
      return (double) (first == from ? digits : -digits) / (double) Math.max(1, scale);
    }
    String text = new String(bytes, from, to - from, ISO_8859_1);
    return Double.parseDouble(text.contains("&") || text.contains("<") ? decode(from, to) : text);
  }

  private String decode(int from, int to) throws IOException {
    String raw = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from)).toString();
    String text = raw.replace("\r\n", "\n").replace('\r', '\n');
    if (text.indexOf('&') >= 0 || text.indexOf('<') >= 0) {
      text =
          MARKUP
              .matcher(text)
              .replaceAll(found -> Matcher.quoteReplacement(plain(found.group(1), found.group(2))));
    }
    return XlsxEscapes.unescape(text);
  }

  private static String plain(@Nullable String entity, @Nullable String verbatim) {
    if (entity == null) {
      return verbatim == null ? "" : verbatim;
    }
    return switch (entity) {
      case "lt" -> "<";
      case "gt" -> ">";
      case "amp" -> "&";
      case "quot" -> "\"";
      case "apos" -> "'";
      default ->
          Character.toString(
              entity.startsWith("#x")
                  ? Integer.parseInt(entity.substring(2), 16)
                  : Integer.parseInt(entity.replace('#', '0')));
    };
  }

  private boolean spells(int from, int to, String word) {
    if (to - from != word.length()) {
      return false;
    }
    for (int i = from; i < to; i++) {
      if (bytes[i] != word.charAt(i - from)) {
        return false;
      }
    }
    return true;
  }

  /** False if the buffer ends before the next tag does. */
  private boolean scanTag() throws IOException {
    int at = indexOf('<', textFrom);
    while (at + 1 < limit && (bytes[at + 1] == '!' || bytes[at + 1] == '?')) {
      at = indexOf('<', endOfMarkup(at));
    }
    if (at + 1 >= limit) {
      return false;
    }
    textTo = at++;
    closing = bytes[at] == '/';
    nameFrom = closing ? ++at : at;
    for (; at < limit && bytes[at] != '>' && bytes[at] != '/' && (bytes[at] & 0xFF) > ' '; at++) {
      nameFrom = bytes[at] == ':' ? at + 1 : nameFrom;
    }
    nameTo = at;
    return scanAttributes(at);
  }

  private boolean scanAttributes(int from) {
    attributesEnd = 0;
    int start = from;
    int end = from;
    for (int at = from; at < limit; at++) {
      byte next = bytes[at];
      if (next == '>') {
        empty = bytes[at - 1] == '/';
        tagEnd = at + 1;
        return true;
      } else if (next == '"' || next == '\'') {
        if (attributesEnd == attributes.length) {
          attributes = Arrays.copyOf(attributes, 2 * attributesEnd);
        }
        attributes[attributesEnd++] = start;
        attributes[attributesEnd++] = end;
        attributes[attributesEnd++] = at + 1;
        at = indexOf(next, at + 1);
        attributes[attributesEnd++] = at;
      } else if (next > '=' || (next >= '0' && next <= '9')) {
        start = bytes[at - 1] <= ' ' || bytes[at - 1] == ':' ? at : start;
        end = at + 1;
      }
    }
    return false;
  }

  /** The end of a comment, an instruction or verbatim text; the limit if that is not in sight. */
  private int endOfMarkup(int from) throws IOException {
    if (from + 2 >= limit) {
      return limit;
    }
    byte kind = bytes[from + 2];
    String ending = bytes[from + 1] == '?' ? "?>" : kind == '-' ? "-->" : kind == '[' ? "]]>" : "";
    if (ending.isEmpty()) {
      throw new IOException("a DTD has no place in a workbook");
    }
    for (int end = from + 2 + ending.length(); end <= limit; end++) {
      if (spells(end - ending.length(), end, ending)) {
        return end;
      }
    }
    return limit;
  }

  private int indexOf(int mark, int from) {
    int at = from;
    while (at < limit && bytes[at] != mark) {
      at++;
    }
    return at;
  }

  private boolean refill() throws IOException {
    int kept = limit - textFrom;
    if (kept > LONGEST_TOKEN) {
      throw new IOException("a tag or text is longer than any cell");
    }
    byte[] target = kept > bytes.length / 2 ? new byte[2 * bytes.length] : bytes;
    System.arraycopy(bytes, textFrom, target, 0, kept);
    bytes = target;
    textFrom = 0;
    tagEnd = 0;
    limit = kept + in.readNBytes(bytes, kept, bytes.length - kept);
    return limit > kept;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
