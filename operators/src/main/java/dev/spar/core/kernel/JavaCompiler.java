package dev.spar.core.kernel;

import dev.spar.core.error.SplException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.ClassLoaderIClassLoader;
import org.codehaus.janino.IClassLoader;
import org.codehaus.janino.Parser;
import org.codehaus.janino.Scanner;
import org.codehaus.janino.UnitCompiler;
import org.codehaus.janino.util.ClassFile;

/**
 * Compiles generated code with Janino. Equal code shares one class, and so the JIT's work on it.
 */
public final class JavaCompiler {
  private static final int MOST_KEPT = 1000;
  private static final Map<String, Object> RECENT = new LinkedHashMap<>(16, 0.75f, true);
  private static volatile boolean warm;

  private JavaCompiler() {}

  /** Whether it has been loaded, which takes far longer than any later compilation. */
  public static boolean isWarm() {
    return warm;
  }

  /** Whether kernels can call the methods of a class. */
  public static boolean canSee(Class<?> type) {
    return type.getClassLoader() == Kernel.class.getClassLoader();
  }

  /** An instance, which must have no state, of the source's class {@code Generated}. */
  public static <T> T compile(String source, Class<T> superclass) {
    synchronized (RECENT) {
      Object known = RECENT.get(source);
      if (known != null) {
        return superclass.cast(known);
      }
    }
    Object instance = Janino.cook(source, superclass.getClassLoader());
    warm = true;
    synchronized (RECENT) {
      RECENT.put(source, instance);
      if (RECENT.size() > MOST_KEPT) {
        RECENT.remove(RECENT.keySet().iterator().next());
      }
    }
    return superclass.cast(instance);
  }

  /** A loader to each class, so that it can be unloaded. */
  private static final class OneClass extends ClassLoader {
    OneClass(ClassLoader parent) {
      super(parent);
    }

    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  /** Apart, so that asking whether the compiler is warm does not load it. */
  private static final class Janino {
    /** Janino's picture of the classes that code uses, which costs more to build than the code. */
    private static final Map<ClassLoader, IClassLoader> TYPES = new HashMap<>();

    static synchronized Object cook(String source, ClassLoader parent) {
      try {
        Parser parser = new Parser(new Scanner(null, new StringReader(source)));
        List<ClassFile> files = new ArrayList<>();
        new UnitCompiler(
                parser.parseAbstractCompilationUnit(),
                TYPES.computeIfAbsent(parent, loader -> new ClassLoaderIClassLoader(loader)))
            .compileUnit(false, false, false, files);
        return new OneClass(parent)
            .define(files.get(0).toByteArray())
            .getConstructor()
            .newInstance();
      } catch (CompileException | IOException | ReflectiveOperationException | VerifyError e) {
        throw SplException.from(new IllegalStateException(e.getMessage() + " in\n" + source, e));
      }
    }
  }
}
