package dev.spar.adapters.excel;

import dev.spar.adapters.file.DataFile;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a file's workbook when it is first needed, and again whenever the file has changed. */
final class Books implements Supplier<Book> {
  private static final byte[] ZIP = {'P', 'K', 3, 4};
  private static final byte[] COMPOUND_FILE = {(byte) 0xD0, (byte) 0xCF, 0x11, (byte) 0xE0};

  private final DataFile file;
  private final @Nullable String password;
  private @Nullable Book book;
  private String version = "";

  Books(DataFile file, @Nullable String password) {
    this.file = file;
    this.password = password;
  }

  @Override
  public synchronized Book get() {
    try {
      String current = file.isLocal() ? versionOf(file.readable()) : "";
      if (book == null || !current.equals(version)) {
        book = open(file, file.seekable(), password);
        version = current;
      }
      return book;
    } catch (IOException e) {
      throw file.cannotRead(e);
    }
  }

  private static String versionOf(Path path) throws IOException {
    BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
    return now.fileKey() + " " + now.lastModifiedTime() + " " + now.size();
  }

  /** The workbook at a path that holds the file's bytes, which tell its format. */
  static Book open(DataFile file, Path path, @Nullable String password) throws IOException {
    byte[] signature;
    try (InputStream in = Files.newInputStream(path)) {
      signature = in.readNBytes(ZIP.length);
    }
    if (Arrays.equals(signature, ZIP)) {
      return new XlsxBook(new XlsxParts(file.name(), path), file.job().zone());
    } else if (Arrays.equals(signature, COMPOUND_FILE)) {
      return PoiBook.load(file, path, password);
    }
    throw new SplException(
            ErrorCode.BAD_DATA,
            file.name() + (signature.length == 0 ? " is empty" : " is not an Excel workbook"))
        .hint("If it is CSV or HTML under an Excel name, read it as text or save it from Excel.");
  }

  static SplException damaged(String file, @Nullable Throwable cause) {
    return new SplException(
        ErrorCode.BAD_DATA, file + " is damaged, or is not an .xls or .xlsx workbook", cause);
  }

  static SplException expandsTooFar(String file) {
    return new SplException(
        ErrorCode.LIMIT, file + " is refused: it expands far more than a real workbook does");
  }
}
