package dev.spar.core.kernel;

import dev.spar.core.error.SplException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles kernels with Janino. Equal code shares one class, and so the JIT's work on it. */
final class KernelCompiler {
  private static final int MOST_KEPT = 1000;
  private static final Map<String, Kernel> RECENT = new LinkedHashMap<>(16, 0.75f, true);
  private static final String HEAD =
      """
      import dev.spar.core.data.*;
      import dev.spar.core.expr.*;
      import dev.spar.core.kernel.*;
      import dev.spar.core.value.*;
      public final class Generated extends Kernel {
      public Object run(Object[] k, Context loop, int from, int to, int limit, Lists lists) {
      """;

  private static volatile boolean warm;

  private KernelCompiler() {}

  static boolean isWarm() {
    return warm;
  }

  /** Whether generated code can call the methods of a class. */
  static boolean canSee(Class<?> type) {
    return type.getClassLoader() == Kernel.class.getClassLoader();
  }

  static Kernel compile(String body) {
    synchronized (RECENT) {
      Kernel known = RECENT.get(body);
      if (known != null) {
        return known;
      }
    }
    Kernel kernel = Janino.cook(HEAD + body + "}}");
    warm = true;
    synchronized (RECENT) {
      RECENT.put(body, kernel);
      if (RECENT.size() > MOST_KEPT) {
        RECENT.remove(RECENT.keySet().iterator().next());
      }
    }
    return kernel;
  }

  /** Apart, so that asking whether the compiler is warm does not load it. */
  private static final class Janino {
    static Kernel cook(String source) {
      try {
        SimpleCompiler compiler = new SimpleCompiler();
        compiler.setParentClassLoader(Kernel.class.getClassLoader());
        compiler.cook(source);
        return compiler
            .getClassLoader()
            .loadClass("Generated")
            .asSubclass(Kernel.class)
            .getConstructor()
            .newInstance();
      } catch (CompileException | ReflectiveOperationException | VerifyError e) {
        throw SplException.from(new IllegalStateException(e.getMessage() + " in\n" + source, e));
      }
    }
  }
}
