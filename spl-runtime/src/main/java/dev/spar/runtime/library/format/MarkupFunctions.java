package dev.spar.runtime.library.format;

import dev.spar.adapters.json.JsonDialect;
import dev.spar.adapters.json.JsonReader;
import dev.spar.adapters.text.JsonWriter;
import dev.spar.adapters.xml.XmlReader;
import dev.spar.adapters.xml.XmlWriter;
import dev.spar.core.data.Column;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Option;
import dev.spar.core.function.SplFunction;
import dev.spar.core.value.NullWords;
import dev.spar.core.value.Values;
import dev.spar.runtime.interpret.Activation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON and XML, to values and back. */
public final class MarkupFunctions {
  private MarkupFunctions() {}

  @SplFunction(
      form = "json(value)",
      doc =
          "Parses JSON text: an object is a record, an array a sequence, and an array of alike"
              + " objects a table. Given a record or a sequence, writes it as JSON.")
  @Example(spl = "json(\"[{\\\"a\\\":1},{\\\"a\\\":2}]\").sum(a)", gives = "3")
  @Example(spl = "json([1,null,true])", gives = "\"[1,null,true]\"")
  public static @Nullable Object json(
      Object value,
      @Option(letter = 't', doc = "Make one table of unlike objects too.") boolean unites,
      Context context) {
    return convert(value, JsonDialect.typed(unites, context.job()), context);
  }

  public static @Nullable Column json(Column texts, boolean unites, Context context) {
    return unites
        ? null
        : JsonReader.objects(texts, JsonDialect.typed(false, context.job()), context.job());
  }

  @SplFunction(
      form = "json(value)",
      when = "v",
      doc = "Parses JSON text in which values without quotes are expressions.",
      pure = false,
      records = SplFunction.Records.OPAQUE)
  @Example(spl = "json@v(\"{a:1+2}\")", gives = "{a:3}")
  public static @Nullable Object jsonOfExpressions(
      Object value,
      @Option(letter = 't', doc = "Make one table of unlike objects too.") boolean unites,
      Location location,
      Context context) {
    JsonDialect dialect =
        new JsonDialect(unites, text -> Activation.eval(context, location, text, List.of()), true);
    return convert(value, dialect, context);
  }

  private static @Nullable Object convert(Object value, JsonDialect dialect, Context context) {
    return value instanceof String text
        ? JsonReader.read(text, null, dialect, context.job())
        : JsonWriter.text(requireStructure(value));
  }

  @SplFunction(
      form = "xml(value, path)",
      doc =
          "Parses XML text into a record, or gives what is at a path such as \"shelf/book\". Given"
              + " records, writes them as XML, inside the elements that the path names.")
  @Example(spl = "xml(\"<a><b>1</b><b>2</b></a>\",\"a/b\")", gives = "[1, 2]")
  public static @Nullable Object xml(
      Object value,
      @Nullable String path,
      @Option(letter = 's', doc = "Keep attributes; write strings without quotes.") boolean plain,
      Context context) {
    return value instanceof String text
        ? new XmlReader(plain, NullWords.of(context.job().settings()), context.job().zone())
            .read(text, path)
        : XmlWriter.text(requireStructure(value), path, !plain);
  }

  private static Object requireStructure(Object value) {
    if (value instanceof Seq || value instanceof Rec) {
      return value;
    }
    throw SplException.typeMismatch(
        "a string, a record or a sequence is needed, not " + Values.describe(value));
  }
}
