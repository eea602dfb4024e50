package dev.spar.runtime.catalog;

import dev.spar.core.function.SplFunction;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** The functions that scripts can call. A declaration is read when its name is first used. */
public final class Catalog {
  private static final Catalog STANDARD = new Catalog(List.of());

  /** Looking for providers opens every jar, so it waits until a name is not found without them. */
  private static final class Provided {
    static final List<Method> METHODS = new ArrayList<>();

    static {
      for (FunctionProvider provider : ServiceLoader.load(FunctionProvider.class)) {
        addMethods(provider.getClass(), METHODS);
      }
    }
  }

  /** Those that an application has added to the built-in ones. */
  private final List<Method> methods;

  private final Map<String, List<Declaration>> byName = new ConcurrentHashMap<>();

  private Catalog(List<Method> methods) {
    this.methods = methods;
  }

  /** The built-in functions, and those of every {@link FunctionProvider}. */
  public static Catalog standard() {
    return STANDARD;
  }

  /** These functions and those that the classes declare. */
  public Catalog with(List<Class<?>> classes) {
    List<Method> all = new ArrayList<>(methods);
    for (Class<?> declaring : classes) {
      addMethods(declaring, all);
    }
    return new Catalog(all);
  }

  private List<Method> after(List<Class<?>> builtIn) {
    List<Method> all = new ArrayList<>();
    for (Class<?> declaring : builtIn) {
      addMethods(declaring, all);
    }
    all.addAll(methods);
    return all;
  }

  private static void addMethods(Class<?> declaring, List<Method> into) {
    for (Method method : declaring.getDeclaredMethods()) {
      if (Modifier.isPublic(method.getModifiers()) && Modifier.isStatic(method.getModifiers())) {
        into.add(method);
      }
    }
  }

  /** Every form of the functions of this name, in the order in which they are tried. */
  public List<Declaration> find(String name) {
    List<Declaration> found = byName.get(name);
    if (found != null) {
      return found;
    }
    found = find(name, after(LibraryIndex.declaring(name)));
    found = found.isEmpty() ? find(name, Provided.METHODS) : found;
    if (!found.isEmpty()) {
      byName.put(name, found);
    }
    return found;
  }

  private static List<Declaration> find(String name, List<Method> methods) {
    List<Declaration> found = new ArrayList<>();
    String prefix = name.isEmpty() ? "each" : name.toLowerCase(Locale.ROOT);
    int underscore = prefix.indexOf('_');
    prefix = underscore > 0 ? prefix.substring(0, underscore) : prefix;
    for (Method method : methods) {
      if (method.getName().startsWith(prefix)) {
        for (SplFunction declared : method.getAnnotationsByType(SplFunction.class)) {
          if (Declaration.nameIn(declared).equals(name)) {
            found.add(Declaration.of(method, declared));
          }
        }
      }
    }
    Collections.sort(found);
    return found;
  }

  /** Reads every declaration, so it is for help and errors, not for running scripts. */
  public List<Declaration> all() {
    List<Method> known = after(LibraryIndex.classes());
    known.addAll(Provided.METHODS);
    List<Declaration> all = new ArrayList<>();
    for (Method method : known) {
      for (SplFunction declared : method.getAnnotationsByType(SplFunction.class)) {
        all.add(Declaration.of(method, declared));
      }
    }
    return all;
  }

  public SortedSet<String> names(Declaration.Kind kind) {
    SortedSet<String> names = new TreeSet<>();
    all().stream().filter(form -> form.kind() == kind).forEach(form -> names.add(form.name()));
    return names;
  }
}
