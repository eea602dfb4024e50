package dev.spar.ide.run;

import dev.spar.api.Spar;
import dev.spar.ide.edit.SafeFiles;
import dev.spar.ide.edit.ScriptFile;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The engine that the console was started with, and the home and data sources that its user has
 * set.
 */
public final class Engines {
  private static final String PREFIX = "datasource.";

  private final Path file;
  private final Spar plain;
  private volatile Path home;
  private volatile List<NamedConnection> sources;

  /** The file keeps the data sources, in the form of a configuration file. */
  public Engines(Spar plain, Path file) {
    this.file = file;
    this.plain = plain;
    home = plain.home();
    Map<String, Map<String, String>> named = new TreeMap<>();
    Properties entries = SafeFiles.load(file);
    for (String key : entries.stringPropertyNames()) {
      String[] parts = key.split("\\.", 3);
      if (key.startsWith(PREFIX) && parts.length == 3) {
        named
            .computeIfAbsent(parts[1], name -> new HashMap<>())
            .put(parts[2], entries.getProperty(key));
      }
    }
    sources =
        named.entrySet().stream()
            .map(entry -> new NamedConnection(entry.getKey(), entry.getValue()))
            .toList();
  }

  /** An engine for reading and checking scripts, with the configuration file's data sources. */
  public Spar plain() {
    return plain;
  }

  /** That of {@code .spl} files. */
  public Charset charset() {
    return ScriptFile.charsetOf(plain);
  }

  /** Where the relative paths of scripts start. */
  public Path home() {
    return home;
  }

  public void setHome(Path folder) {
    home = folder;
  }

  /** An engine for running scripts. */
  public Spar open(Consumer<String> output, Consumer<String> notices) {
    Spar engine = plain.withListeners(output, notices).with(Map.of("spl.home", home.toString()));
    for (NamedConnection source : sources) {
      engine = engine.withDataSource(source.name(), source.attributes());
    }
    return engine;
  }

  public List<NamedConnection> sources() {
    return sources;
  }

  /** Passwords are not written down: they last until the console is closed. */
  public void setSources(List<NamedConnection> changed) throws IOException {
    sources = List.copyOf(changed);
    Properties entries = new Properties();
    for (NamedConnection source : changed) {
      source
          .attributes()
          .forEach((key, value) -> entries.setProperty(PREFIX + source.name() + "." + key, value));
      entries.remove(PREFIX + source.name() + ".password");
    }
    SafeFiles.store(file, entries);
  }
}
