package dev.spar.server;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.spar.api.JavaValues;
import dev.spar.api.SparException;
import dev.spar.server.session.Failure;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON around a script: its parameters, its headers and its failure. */
final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .registerModule(new SimpleModule().addDeserializer(Number.class, new ExactNumbers()));

  /** Jackson alone would round a long decimal to a float. */
  private static final class ExactNumbers extends JsonDeserializer<Number> {
    @Override
    public @Nullable Number deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
          ? parser.getNumberValue()
          : (Number) JavaValues.argument(parser.getText());
    }
  }

  private Json() {}

  static Map<String, @Nullable Object> object(String json) {
    try {
      Map<String, @Nullable Object> fields =
          MAPPER.readValue(json, new TypeReference<LinkedHashMap<String, @Nullable Object>>() {});
      return fields == null ? new HashMap<>() : fields;
    } catch (JsonProcessingException e) {
      if (e.getCause() instanceof SparException refused) {
        throw refused;
      }
      JsonLocation place = e.getLocation();
      throw new Failure(
          "BAD_REQUEST",
          "a JSON object is needed"
              + (place == null
                  ? ""
                  : "; see line " + place.getLineNr() + ", column " + place.getColumnNr()));
    }
  }

  static String text(Object value) throws JsonProcessingException {
    return MAPPER.writeValueAsString(value) + "\n";
  }

  static String error(Failure failure) throws JsonProcessingException {
    Map<String, @Nullable Object> error = new LinkedHashMap<>();
    error.put("code", failure.code());
    error.put("message", failure.text());
    error.put("cell", failure.cell().isEmpty() ? null : failure.cell());
    return text(Map.of("error", error));
  }
}
