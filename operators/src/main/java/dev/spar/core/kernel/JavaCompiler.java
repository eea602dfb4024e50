package dev.spar.core.kernel;

import dev.spar.core.error.SplException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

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
  static boolean canSee(Class<?> type) {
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

  /** Apart, so that asking whether the compiler is warm does not load it. */
  private static final class Janino {
    static Object cook(String source, ClassLoader parent) {
      try {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(parent);
        compiler.cook(source);
        return compiler.getClassLoader().loadClass("Generated").getConstructor().newInstance();
      } catch (CompileException | ReflectiveOperationException | VerifyError e) {
        throw SplException.from(new IllegalStateException(e.getMessage() + " in\n" + source, e));
      }
    }
  }
}
