package dev.spar.runtime.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Which built-in classes declare a name, since loading them all is a fifth of a small script's
 * time. Each line of {@code functions.txt} is a class, then {@code name()} for each of its names.
 */
final class LibraryIndex {
  private static final String LIBRARY = "dev.spar.runtime.library.";
  private static final String[] LINES = read().split("\n");

  private LibraryIndex() {}

  static List<Class<?>> declaring(String name) {
    return classesWith(" " + name + "()");
  }

  static List<Class<?>> classes() {
    return classesWith("");
  }

  private static List<Class<?>> classesWith(String text) {
    List<Class<?>> classes = new ArrayList<>();
    for (String line : LINES) {
      if (line.contains(text)) {
        classes.add(load(line.strip().split(" ", 2)[0]));
      }
    }
    return classes;
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(LIBRARY + name, false, LibraryIndex.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String read() {
    // Through the module, since the class would first search all of the JDK.
    try (InputStream index =
        LibraryIndex.class
            .getModule()
            .getResourceAsStream("dev/spar/runtime/library/functions.txt")) {
      return new String(Objects.requireNonNull(index).readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
