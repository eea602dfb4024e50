package dev.spar.ide.edit;

import dev.spar.api.Spar;
import dev.spar.parser.Grid;
import dev.spar.parser.ScriptFormatException;
import dev.spar.parser.SplText;
import dev.spar.parser.SplxFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A script's file, and what was in it when it was last read or written. */
public final class ScriptFile {
  private final Path path;
  private final Charset charset;
  private String fingerprint;
  private boolean hasForeignDetail;

  /** The charset is that of {@code .spl} text. */
  public ScriptFile(Path path, Charset charset) {
    this(path, charset, fingerprintOf(path));
  }

  ScriptFile(Path path, Charset charset, String fingerprint) {
    this.path = path.toAbsolutePath().normalize();
    this.charset = charset;
    this.fingerprint = fingerprint;
  }

  /** The charset in which an engine reads {@code .spl} text. */
  public static Charset charsetOf(Spar engine) {
    return Charset.forName(engine.setting("spl.charset").orElse("UTF-8"));
  }

  private static String fingerprintOf(Path path) {
    try {
      return Files.size(path) + " " + Files.getLastModifiedTime(path);
    } catch (IOException absent) {
      return "";
    }
  }

  public Path path() {
    return path;
  }

  public String name() {
    return String.valueOf(path.getFileName());
  }

  String fingerprint() {
    return fingerprint;
  }

  private boolean isText() {
    return name().toLowerCase(Locale.ROOT).endsWith(".spl");
  }

  public Document open(Spar engine) throws IOException {
    Grid grid = engine.load(path).grid();
    hasForeignDetail =
        !isText() && !Arrays.equals(Files.readAllBytes(path), SplxFormat.write(grid));
    return new Document(Sheet.of(grid), this);
  }

  /** What writing it now would destroy, as a sentence; or null. */
  public @Nullable String loss() {
    if (Files.exists(path) && !fingerprintOf(path).equals(fingerprint)) {
      return name() + " was changed by another program after it was opened here.";
    }
    return hasForeignDetail
        ? name()
            + " was written by another editor. Its cells and parameters are kept, but not its fonts, sizes or notes."
        : null;
  }

  public void write(Grid grid) throws IOException {
    ByteBuffer bytes;
    try {
      bytes =
          isText()
              ? charset.newEncoder().encode(CharBuffer.wrap(SplText.write(grid)))
              : ByteBuffer.wrap(SplxFormat.write(grid));
    } catch (CharacterCodingException e) {
      throw new ScriptFormatException("it holds characters that " + charset + " lacks");
    }
    SafeFiles.replace(path, bytes);
    fingerprint = fingerprintOf(path);
    hasForeignDetail = false;
  }
}
