package dev.spar.server.session;

import dev.spar.api.Script;
import dev.spar.api.Spar;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a script by the name that a caller gives, afresh each time, so that an edit takes effect.
 */
public final class ScriptFinder {
  public static final List<String> EXTENSIONS = List.of(".splx", ".spl", ".dfx");

  private static final int MOST_REMEMBERED = 1000;

  private final Spar engine;
  private final @Nullable ClassLoader resources;
  private final Predicate<Path> offered;

  /** Searching many jars is slow, and what they hold does not change. */
  private final Map<String, Boolean> onClassPath = new ConcurrentHashMap<>();

  /** With a class loader, it also looks on the class path and in the current folder. */
  public ScriptFinder(Spar engine, @Nullable ClassLoader resources) {
    this(engine, resources, file -> true);
  }

  private ScriptFinder(Spar engine, @Nullable ClassLoader resources, Predicate<Path> offered) {
    this.engine = engine;
    this.resources = resources;
    this.offered = offered;
  }

  /** Finds only the scripts at these places: folders, or files with or without their extension. */
  public static ScriptFinder limitedTo(Spar engine, List<Path> places) {
    return new ScriptFinder(
        engine,
        null,
        file -> {
          String name = file.toString();
          return places.contains(Path.of(name.substring(0, name.length() - extensionLength(name))))
              || places.stream().anyMatch(file::startsWith);
        });
  }

  /** Whether a file is one that it would give. */
  boolean offers(Path file) {
    return engine.mayRead(file) && offered.test(engine.home().resolve(file).normalize());
  }

  /** The length of the script extension that a name ends in, or 0. */
  public static int extensionLength(String name) {
    for (String extension : EXTENSIONS) {
      if (name.regionMatches(
          true, name.length() - extension.length(), extension, 0, extension.length())) {
        return extension.length();
      }
    }
    return 0;
  }

  public Script require(String name) {
    Script script = find(name);
    if (script == null) {
      throw new Failure("NOT_FOUND", "there is no script " + name);
    }
    return script;
  }

  public @Nullable Script find(String name) {
    for (String extension : extensionLength(name) > 0 ? List.of("") : EXTENSIONS) {
      try {
        Script script = exactly(name + extension);
        if (script != null) {
          return script;
        }
      } catch (InvalidPathException e) {
        return null;
      }
    }
    return null;
  }

  private @Nullable Script exactly(String name) {
    if (resources != null) {
      if (onClassPath.size() > MOST_REMEMBERED) {
        onClassPath.clear();
      }
      if (onClassPath.computeIfAbsent(name, unseen -> resources.getResource(unseen) != null)) {
        return engine.load(name, resources);
      }
    }
    Optional<Path> file = engine.find(name).filter(offered);
    if (file.isEmpty() && resources != null && Files.isRegularFile(Path.of(name))) {
      return engine.load(Path.of(name));
    }
    return file.map(engine::load).orElse(null);
  }
}
