package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.ReaderInputStream;

/** The XML parts of an {@code .xlsx} archive. Each is checked, and may expand only so far. */
record XlsxParts(String fileName, Path path) {
  private static final long MOST_EXPANSION = 200;
  private static final long ALWAYS_ALLOWED_BYTES = 16 << 20;

  private static final int DECLARATION_BYTES = 128;
  private static final Pattern ENCODING =
      Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*['\"]([\\w.-]+)");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  /** What a part refers to: the last word of the link's type, and the other part's name. */
  record Link(String id, String type, String target) {}

  boolean has(String part) throws IOException {
    try (ZipFile zip = new ZipFile(path.toFile(), ISO_8859_1)) {
      return find(zip, part).isPresent();
    }
  }

  TagScanner open(String part) throws IOException {
    ZipFile zip = new ZipFile(path.toFile(), ISO_8859_1);
    try {
      ZipEntry entry = find(zip, part).orElseThrow(() -> new IOException("no part " + part));
      long limit = Math.max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * Files.size(path));
      if (entry.getSize() > limit) {
        throw Books.expandsTooFar(fileName);
      }
      return new TagScanner(asUtf8(new Checked(zip, entry)));
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  private static Optional<? extends ZipEntry> find(ZipFile zip, String part) {
    return zip.stream()
        .filter(
            entry ->
                resolve("", new String(entry.getName().getBytes(ISO_8859_1), UTF_8))
                    .equalsIgnoreCase(part))
        .findFirst();
  }

  /** The name of the part that a reference from a folder means, with no dots or escapes in it. */
  private static String resolve(String folder, String reference) {
    String plain =
        ESCAPES
            .matcher(reference.replace('\\', '/'))
            .replaceAll(found -> Matcher.quoteReplacement(URLDecoder.decode(found.group(), UTF_8)));
    Deque<String> steps = new ArrayDeque<>();
    for (String step : (plain.startsWith("/") ? plain : folder + plain).split("/", -1)) {
      if (step.equals("..")) {
        steps.pollLast();
      } else if (!step.isEmpty() && !step.equals(".")) {
        steps.add(step);
      }
    }
    return String.join("/", steps);
  }

  /** XML names its encoding by its first two bytes, or else in its declaration. */
  private static InputStream asUtf8(InputStream part) throws IOException {
    PushbackInputStream in = new PushbackInputStream(part, DECLARATION_BYTES);
    byte[] start = in.readNBytes(DECLARATION_BYTES);
    in.unread(start);
    String head = new String(start, ISO_8859_1);
    Matcher declared = ENCODING.matcher(head);
    Charset charset = UTF_8;
    if (head.startsWith("\377\376") || head.startsWith("<\0")) {
      charset = StandardCharsets.UTF_16LE;
    } else if (head.startsWith("\376\377") || head.startsWith("\0<")) {
      charset = StandardCharsets.UTF_16BE;
    } else if (declared.lookingAt() && !declared.group(1).regionMatches(true, 0, "UTF", 0, 3)) {
      try {
        charset = Charset.forName(declared.group(1));
      } catch (IllegalArgumentException e) {
        throw new IOException("an unknown encoding", e);
      }
    }
    return charset.equals(UTF_8)
        ? in
        : ReaderInputStream.builder()
            .setReader(new InputStreamReader(in, charset.newDecoder()))
            .setCharset(UTF_8)
            .get();
  }

  /** The links of a part, or of the archive for the empty name. */
  List<Link> links(String part) throws IOException {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    String list = folder + "_rels/" + part.substring(folder.length()) + ".rels";
    List<Link> links = new ArrayList<>();
    if (has(list)) {
      try (TagScanner xml = open(list)) {
        while (xml.next()) {
          if (xml.opens("Relationship")) {
            String type = xml.attribute("Type");
            links.add(
                new Link(
                    xml.attribute("Id"),
                    type.substring(type.lastIndexOf('/') + 1),
                    resolve(folder, xml.attribute("Target"))));
          }
        }
      }
    }
    return links;
  }

  /** Holds an entry to its declared size and checksum, which {@link ZipFile} does not. */
  private static final class Checked extends CheckedInputStream {
    private final ZipFile zip;
    private final ZipEntry entry;
    private long count;

    Checked(ZipFile zip, ZipEntry entry) throws IOException {
      super(zip.getInputStream(entry), new CRC32());
      this.zip = zip;
      this.entry = entry;
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      int read = super.read(into, from, length);
      count += Math.max(0, read);
      if (count > entry.getSize() || (read < 0 && getChecksum().getValue() != entry.getCrc())) {
        throw new IOException("wrong size or checksum");
      }
      return read;
    }

    @Override
    public void close() throws IOException {
      zip.close();
    }
  }
}
