package dev.spar.runtime.config;

import dev.spar.adapters.jdbc.DataSource;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Spar's own configuration file. */
final class PropertiesConfig {
  private PropertiesConfig() {}

  /** Relative folders start at {@code folder}, the file's own. */
  static Configuration parse(String text, Path folder) throws IOException {
    Properties entries = new Properties();
    entries.load(new StringReader(text));
    Map<String, String> settings = new HashMap<>();
    Map<String, Map<String, String>> attributes = new TreeMap<>();
    for (String key : entries.stringPropertyNames()) {
      if (key.startsWith("token.")) {
        continue; // The server reads these itself, whenever the file changes.
      }
      String value = entries.getProperty(key).strip();
      String[] parts = key.split("\\.", 3);
      if (key.startsWith("spl.")) {
        settings.put(key, value);
      } else if (parts.length < 3 || !parts[0].equals("datasource")) {
        throw SplException.badArgument(key + " means nothing")
            .hint("An entry starts with spl., with datasource.NAME or with token.NAME.");
      } else if (parts[2].equals("password")) {
        throw SplException.badArgument("the data source " + parts[1] + " has a password")
            .hint("Put it in an environment variable, and name that in " + key + "Env.");
      } else {
        attributes.computeIfAbsent(parts[1], absent -> new HashMap<>()).put(parts[2], value);
      }
    }
    settings.computeIfPresent("spl.home", (key, home) -> folder.resolve(home).toString());
    settings.computeIfPresent("spl.splPath", (key, path) -> Configuration.resolved(path, folder));
    List<DataSource> sources = new ArrayList<>();
    attributes.forEach((name, own) -> sources.add(new DataSource(name, own)));
    return new Configuration(settings, sources);
  }
}
