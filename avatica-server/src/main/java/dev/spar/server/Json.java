package dev.spar.server;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.spar.server.session.Failure;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON around a script: its parameters, its headers and its failure. */
final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Json() {}

  static Map<String, @Nullable Object> object(String json) {
    try {
      Map<String, @Nullable Object> fields =
          MAPPER.readValue(json, new TypeReference<LinkedHashMap<String, @Nullable Object>>() {});
      return fields == null ? new HashMap<>() : fields;
    } catch (JsonProcessingException e) {
      JsonLocation place = e.getLocation();
      throw new Failure(
          "BAD_REQUEST",
          "a JSON object is needed"
              + (place == null
                  ? ""
                  : "; see line " + place.getLineNr() + ", column " + place.getColumnNr()));
    }
  }

  static String error(Failure failure) throws JsonProcessingException {
    Map<String, @Nullable Object> error = new LinkedHashMap<>();
    error.put("code", failure.code());
    error.put("message", failure.text());
    error.put("cell", failure.cell().isEmpty() ? null : failure.cell());
    return MAPPER.writeValueAsString(Map.of("error", error)) + "\n";
  }
}
