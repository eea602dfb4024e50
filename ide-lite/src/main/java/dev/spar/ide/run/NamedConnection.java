package dev.spar.ide.run;

import dev.spar.api.Spar;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A database that scripts can connect to by name, or a Spar server that can run them.
 *
 * @param attributes as for {@code Spar.Builder.dataSource}; a server's token is its password
 */
public record NamedConnection(String name, Map<String, String> attributes) {
  public NamedConnection {
    attributes =
        attributes.entrySet().stream()
            .filter(entry -> !entry.getValue().isEmpty())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public String get(String attribute) {
    return attributes.getOrDefault(attribute, "");
  }

  public boolean isServer() {
    return get("url").startsWith("jdbc:spl:http");
  }

  /** Why it cannot be used, as a sentence; or null. */
  public @Nullable String flaw() {
    if (!name.matches("[\\p{L}\\p{N}_-]+")) {
      return "A name is made of letters, digits, _ and -.";
    }
    return get("url").startsWith("jdbc:") ? null : "The URL of " + name + " must start with jdbc:";
  }

  /** Connects and disconnects. Gives the product's name and version. */
  public String test(Spar engine) {
    return engine.withDataSource(name, attributes).testConnection(name);
  }

  @Override
  public String toString() {
    return name;
  }
}
