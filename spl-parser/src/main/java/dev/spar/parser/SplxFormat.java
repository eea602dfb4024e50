package dev.spar.parser;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The binary format of {@code .splx} and {@code .dfx} files. Layout and notes are not kept. */
public final class SplxFormat {
  private static final int SIGNATURE = 0x52515152;
  private static final int SCRIPT = 1;
  private static final int FIRST_WITH_PASSWORD = 2;

  /** Before this version, the reader of a file types its string defaults like constants. */
  private static final int FIRST_WITH_TYPED_DEFAULTS = 4;

  private static final int LATEST = 4;
  private static final String NO_PASSWORD = "8F3A59F9512AF4320B0C2020B2F70D97";
  private static final float ROW_HEIGHT = 25;
  private static final float COLUMN_WIDTH = 150;

  private SplxFormat() {}

  /**
   * Reads a whole file.
   *
   * @throws ScriptFormatException if it is not a script, or is damaged, encrypted or too large
   */
  public static Grid read(byte[] bytes) {
    SplxInput file = new SplxInput(ByteBuffer.wrap(bytes));
    if (file.remaining() <= Integer.BYTES || file.i32() != SIGNATURE || file.u8() != SCRIPT) {
      throw new ScriptFormatException(
          "the file is not a .splx or .dfx script; a script in text needs a name that ends in .spl");
    }
    int version = file.u8();
    if (version < 1 || version > LATEST) {
      throw new ScriptFormatException(
          "the script file has format version " + version + "; versions 1 to 4 can be read");
    }
    if (version >= FIRST_WITH_PASSWORD) {
      file.block();
    }
    file.block(); // The editor's properties.
    if (version >= FIRST_WITH_PASSWORD && (file.u8() & 1) != 0) {
      throw new ScriptFormatException(
          "the script file is encrypted; save it again without a password");
    }
    SplxInput body = file.block();
    if (file.i32() != SIGNATURE) {
      throw SplxInput.damaged("its closing signature is missing");
    }
    List<List<String>> rows = readRows(body);
    return Grid.of(body.remaining() == 0 ? List.of() : readParameters(body.block(), version), rows);
  }

  private static List<List<String>> readRows(SplxInput body) {
    int rowCount = body.i32();
    int columnCount = body.i32();
    if (rowCount < 0 || columnCount < 0) {
      throw SplxInput.damaged("its number of rows or columns is negative");
    }
    Grid.checkSize(rowCount, columnCount);
    for (int i = 0; i < rowCount + columnCount; i++) {
      body.block(); // The layout of a row or a column.
    }
    List<List<String>> rows = new ArrayList<>(rowCount);
    for (int row = 0; row < rowCount; row++) {
      List<String> texts = new ArrayList<>(columnCount);
      for (int column = 0; column < columnCount; column++) {
        texts.add(readCell(body.block()));
      }
      rows.add(texts);
    }
    return rows;
  }

  private static String readCell(SplxInput cell) {
    if (cell.remaining() == 0) {
      return "";
    }
    cell.i64(); // Its row and column, which its place in the file tells too.
    return Objects.requireNonNullElse(cell.string(), "");
  }

  private static List<Parameter> readParameters(SplxInput list, int version) {
    int count = list.remaining() == 0 ? 0 : list.i16();
    if (count < 0) {
      throw SplxInput.damaged("its number of parameters is negative");
    }
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      parameters.add(readParameter(list.block(), version));
    }
    return parameters;
  }

  private static Parameter readParameter(SplxInput in, int version) {
    in.u8(); // Its kind.
    String name = in.string();
    if (name == null) {
      throw SplxInput.damaged("a parameter has no name");
    }
    Object value = SplxValues.read(in);
    if (SplxValues.SKIPPED.equals(value)) {
      Object asTyped = in.remaining() == 0 ? null : SplxValues.read(in);
      return new Parameter(name, asTyped instanceof String text ? text : null, null);
    }
    if (version < FIRST_WITH_TYPED_DEFAULTS && value instanceof String text) {
      return isQuoted(text)
          ? new Parameter(name, null, Quotes.content(text))
          : new Parameter(name, text.isEmpty() ? null : text, null);
    }
    return new Parameter(name, null, value);
  }

  private static boolean isQuoted(String text) {
    return !text.isEmpty()
        && Quotes.isQuote(text.charAt(0))
        && Quotes.end(text, 0) == text.length();
  }

  /**
   * A file that esProc can run. It has version 4, or version 3 if a default is still text, since
   * only up to that version is the typing left to the reader.
   *
   * @throws ScriptFormatException if the format cannot hold the parameters
   */
  public static byte[] write(Grid grid) {
    int version = LATEST;
    for (Parameter parameter : grid.parameters()) {
      if (parameter.text() != null) {
        version = FIRST_WITH_TYPED_DEFAULTS - 1;
      }
    }
    SplxOutput body = new SplxOutput();
    writeCells(grid, body);
    writeParameters(grid.parameters(), version, body);
    body.i32(0).absent().i16(0).i32(0).absent().i32(1).absent(); // The editor's settings.

    SplxOutput file = new SplxOutput().i32(SIGNATURE).u8(SCRIPT).u8(version);
    file.block(HexFormat.of().parseHex(NO_PASSWORD));
    file.i32(0).u8(0); // No editor properties, no encryption.
    return file.block(body).i32(SIGNATURE).toBytes();
  }

  private static void writeCells(Grid grid, SplxOutput body) {
    int rows = Math.max(grid.rows(), 1);
    int columns = Math.max(grid.columns(), 1);
    body.i32(rows).i32(columns);
    writeLayout(rows, ROW_HEIGHT, body);
    writeLayout(columns, COLUMN_WIDTH, body);
    for (int row = 1; row <= rows; row++) {
      for (int column = 1; column <= columns; column++) {
        String text = grid.text(new Address(row, column));
        body.block(
            new SplxOutput().i32(row).i32(column).string(text.isEmpty() ? null : text).absent());
      }
    }
  }

  private static void writeLayout(int count, float size, SplxOutput body) {
    for (int number = 1; number <= count; number++) {
      body.block(new SplxOutput().i32(number).i32(Float.floatToIntBits(size)).i32(0).u8(0).u8(0));
    }
  }

  private static void writeParameters(List<Parameter> parameters, int version, SplxOutput body) {
    if (parameters.isEmpty()) {
      body.absent();
      return;
    }
    if (parameters.size() > Short.MAX_VALUE) {
      throw new ScriptFormatException("a .splx file holds at most 32,767 parameters");
    }
    SplxOutput list = new SplxOutput().i16(parameters.size());
    for (Parameter parameter : parameters) {
      SplxOutput block = new SplxOutput().u8(0).string(parameter.name());
      SplxValues.write(storedDefault(parameter, version), block);
      SplxValues.write(parameter.text(), block);
      list.block(block);
    }
    body.block(list.u8(0));
  }

  /** Where the reader will remove quotes and type the rest, a pair is added to protect a string. */
  private static @Nullable Object storedDefault(Parameter parameter, int version) {
    String text = parameter.text();
    if (text != null) {
      boolean hasQuotes = !text.isBlank() && Quotes.isQuote(text.strip().charAt(0));
      return hasQuotes ? Quotes.enclose(text) : text;
    }
    return version < FIRST_WITH_TYPED_DEFAULTS && parameter.value() instanceof String string
        ? Quotes.enclose(string)
        : parameter.value();
  }
}
