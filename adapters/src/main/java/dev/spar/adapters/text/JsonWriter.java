package dev.spar.adapters.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Batch;
import dev.spar.core.expr.Tabular;
import dev.spar.core.value.Formats;
import dev.spar.core.value.Opaque;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Typing;
import java.io.Closeable;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Streams any value as JSON with no spaces. Dates, times and the floats that JSON lacks are written
 * as strings, and blobs in Base64. Closing it flushes the target and leaves that open.
 */
public final class JsonWriter implements Closeable {
  /** The deepest nesting that is written, and so that is read. */
  public static final int MAX_DEPTH = 1000;

  private static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator("")
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .build();

  private final JsonGenerator out;

  public JsonWriter(Writer target) throws IOException {
    this.out = FACTORY.createGenerator(target);
  }

  public static String text(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.write(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** The members of a batch with a separator between them; null if there are none. */
  public static @Nullable String joined(Batch batch, String separator) {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      for (int i = batch.from(); i < batch.to(); i++) {
        json.out.writeRaw(i == batch.from() ? "" : separator);
        json.write(batch.members().get(i));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return batch.size() == 0 ? null : text.toString();
  }

  /** Opens an array, whose items are the values written until {@link #endArray}. */
  public void beginArray() throws IOException {
    out.writeStartArray();
  }

  public void endArray() throws IOException {
    out.writeEndArray();
  }

  /** Writes a value and a line end, as in JSON Lines. */
  public void writeLine(@Nullable Object value) throws IOException {
    write(value);
    out.writeRaw('\n');
  }

  public void write(@Nullable Object value) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Integer || value instanceof Long) {
      out.writeNumber(((Number) value).longValue());
    } else if (value instanceof Double number && Double.isFinite(number)) {
      out.writeNumber(Texts.exact(number));
    } else if (value instanceof BigDecimal number) {
      out.writeNumber(Typing.spelling(number));
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof Rec record) {
      writeRecord(record);
    } else if (value instanceof Seq members) {
      writeSequence(members);
    } else if (value instanceof byte[] bytes) {
      out.writeBinary(bytes);
    } else if (value instanceof Tabular tabular) {
      writeSequence(tabular.asTable());
    } else if (value instanceof Opaque object) {
      throw SplException.typeMismatch(object.kind() + " cannot be written as JSON");
    } else if (value instanceof ZonedDateTime instant) {
      out.writeString(Formats.withOffset(instant));
    } else {
      out.writeString(Texts.exact(value));
    }
  }

  private void writeRecord(Rec record) throws IOException {
    checkDepth();
    out.writeStartObject();
    Shape shape = record.shape();
    for (int field = 0; field < shape.size(); field++) {
      out.writeFieldName(shape.name(field));
      write(record.get(field));
    }
    out.writeEndObject();
  }

  private void writeSequence(Seq members) throws IOException {
    checkDepth();
    beginArray();
    for (Object member : members) {
      write(member);
    }
    endArray();
  }

  private void checkDepth() {
    if (out.getOutputContext().getNestingDepth() >= MAX_DEPTH) {
      throw new SplException(ErrorCode.TOO_DEEP, "the value is nested too deep to write as JSON")
          .hint("Records that refer to each other in a cycle have no end; leave out that field.");
    }
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
