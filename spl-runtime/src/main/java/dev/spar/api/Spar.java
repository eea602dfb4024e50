package dev.spar.api;

import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Settings;
import dev.spar.runtime.catalog.Catalog;
import dev.spar.runtime.interpret.Scripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An engine: settings, functions and compiled scripts. It holds no resource, and many threads may
 * share it.
 *
 * <pre>{@code
 * Script script = Spar.open().compile("=to(n).sum()");
 * Object total = script.call().set("n", 100).value();
 * }</pre>
 */
public final class Spar {
  final Settings settings;
  final AccessPolicy access;
  final Consumer<String> output;
  final Consumer<String> notices;
  final Scripts scripts;

  private Spar(
      Settings settings,
      AccessPolicy access,
      Consumer<String> output,
      Consumer<String> notices,
      Scripts scripts) {
    this.settings = settings;
    this.access = access;
    this.output = output;
    this.notices = notices;
    this.scripts = scripts;
  }

  /** An engine with the settings of the {@code spl.*} system properties. */
  public static Spar open() {
    return builder().open();
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Compiles {@code .spl} text. */
  public Script compile(String text) {
    return compile("", text);
  }

  /** Likewise, with a name for errors to give. */
  public Script compile(String name, String text) {
    return SparException.guard(() -> new Script(this, scripts.compile(name, text)));
  }

  /**
   * Compiles a {@code .spl}, {@code .splx} or {@code .dfx} file, unless it is unchanged since last
   * time.
   */
  public Script load(Path file) {
    String name = String.valueOf(file.getFileName());
    return SparException.guard(
        () -> new Script(this, scripts.load(name, file, settings.get("spl.charset"))));
  }

  /** The same engine with some settings changed. */
  public Spar with(Map<String, String> changes) {
    Map<String, String> all = new HashMap<>(settings.all());
    all.putAll(changes);
    return SparException.guard(() -> new Spar(new Settings(all), access, output, notices, scripts));
  }

  /** Where relative paths start. */
  public Path home() {
    return settings.home();
  }

  public static final class Builder {
    private final Map<String, String> settings = new HashMap<>();
    private final List<Class<?>> functions = new ArrayList<>();
    private AccessPolicy access = AccessPolicy.UNRESTRICTED;
    private Consumer<String> output = text -> System.err.print(text);
    private Consumer<String> notices = text -> System.err.println(text);

    private Builder() {
      for (String name : System.getProperties().stringPropertyNames()) {
        if (name.startsWith("spl.")) {
          settings.put(name, System.getProperty(name));
        }
      }
    }

    /** A setting, such as {@code spl.home} or {@code spl.threads}. */
    public Builder set(String name, Object value) {
      settings.put(name, value.toString());
      return this;
    }

    /** Adds the functions that a public class declares with {@code SplFunction}. */
    public Builder functions(Class<?> declaring) {
      functions.add(declaring);
      return this;
    }

    /** Takes what scripts print with {@code output}; by default, standard error does. */
    public Builder output(Consumer<String> printer) {
      output = printer;
      return this;
    }

    /** Takes remarks on a running script, such as that a variable hides a field. */
    public Builder notices(Consumer<String> listener) {
      notices = listener;
      return this;
    }

    public Spar open() {
      List<Class<?>> added = List.copyOf(functions);
      Scripts scripts =
          new Scripts(() -> added.isEmpty() ? Catalog.standard() : Catalog.standard().with(added));
      return SparException.guard(
          () -> new Spar(new Settings(settings), access, output, notices, scripts));
    }
  }
}
