package dev.spar.adapters.excel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The XML parts of an {@code .xlsx} archive. Each is checked, and may expand only so far. */
record XlsxParts(String fileName, Path path) {
  private static final long MOST_EXPANSION = 200;
  private static final long ALWAYS_ALLOWED_BYTES = 16 << 20;

  /** What a part refers to: the last word of the link's type, and the other part's name. */
  record Link(String id, String type, String target) {}

  TagScanner open(String part) throws IOException {
    ZipFile zip = new ZipFile(path.toFile(), ISO_8859_1);
    try {
      ZipEntry entry =
          zip.stream()
              .filter(each -> each.getName().replace('\\', '/').equalsIgnoreCase(part))
              .findFirst()
              .orElseThrow(() -> new IOException("no part " + part));
      long limit = Math.max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * Files.size(path));
      if (entry.getSize() > limit) {
        throw Books.expandsTooFar(fileName);
      }
      return new TagScanner(new Checked(zip, entry));
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  /** The links of a part, or of the archive for the empty name. */
  List<Link> links(String part) throws IOException {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    List<Link> links = new ArrayList<>();
    try (TagScanner xml = open(folder + "_rels/" + part.substring(folder.length()) + ".rels")) {
      while (xml.next()) {
        if (xml.opens("Relationship")) {
          String type = xml.attribute("Type");
          String target = xml.attribute("Target");
          links.add(
              new Link(
                  xml.attribute("Id"),
                  type.substring(type.lastIndexOf('/') + 1),
                  target.startsWith("/") ? target.substring(1) : folder + target));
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
