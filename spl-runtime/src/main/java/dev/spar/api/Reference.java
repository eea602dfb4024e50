package dev.spar.api;

import dev.spar.core.error.Spelling;
import dev.spar.runtime.catalog.Catalog;
import dev.spar.runtime.catalog.Declaration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An engine's functions, for help and completion. Making one reads every declaration. */
public final class Reference {
  /**
   * One way to call a function.
   *
   * @param syntax as in {@code A.sort(key:direction, ...; locale)}
   * @param when the option letters that choose this form
   * @param topic the part of the library that it belongs to, such as {@code text}
   */
  public record Form(
      String name,
      String syntax,
      String when,
      boolean followsDot,
      String topic,
      String doc,
      List<Option> options,
      List<Example> examples) {
    /** The syntax with the letters that choose it, as in {@code A.group@o(key)}. */
    public String title() {
      int open = syntax.indexOf('(');
      return when.isEmpty()
          ? syntax
          : syntax.substring(0, open) + "@" + when + syntax.substring(open);
    }
  }

  public record Option(char letter, String doc) {}

  public record Example(String spl, String gives) {}

  private final NavigableMap<String, List<Form>> byName = new TreeMap<>();

  Reference(Catalog catalog) {
    List<Declaration> all = new ArrayList<>(catalog.all());
    all.sort(
        Comparator.comparing((Declaration each) -> each.declared().when())
            .thenComparing(each -> each.declared().form().startsWith("cs."))
            .thenComparing(each -> each.declared().form())
            .thenComparing(Comparator.naturalOrder()));
    for (Declaration declaration : all) {
      byName.computeIfAbsent(declaration.name(), name -> new ArrayList<>()).add(form(declaration));
    }
  }

  private static Form form(Declaration declaration) {
    List<Option> options = new ArrayList<>();
    declaration.options().forEach(option -> options.add(new Option(option.letter(), option.doc())));
    String hints = declaration.declared().hints();
    for (int i = 0; i < hints.length(); i++) {
      options.add(new Option(hints.charAt(i), "Accepted; it changes no result."));
    }
    String home = declaration.method().getDeclaringClass().getPackageName();
    return new Form(
        declaration.name(),
        declaration.declared().form(),
        declaration.declared().when(),
        declaration.kind() == Declaration.Kind.MEMBER,
        home.substring(home.lastIndexOf('.') + 1),
        declaration.declared().doc(),
        List.copyOf(options),
        Arrays.stream(
                declaration.method().getAnnotationsByType(dev.spar.core.function.Example.class))
            .map(example -> new Example(example.spl(), example.gives()))
            .toList());
  }

  /** Every function's name, in order. That of {@code A.(x)} is empty. */
  public NavigableSet<String> names() {
    return Collections.unmodifiableNavigableSet(byName.navigableKeySet());
  }

  /** The forms of a function, the plain ones first; none if there is no such function. */
  public List<Form> forms(String name) {
    return List.copyOf(byName.getOrDefault(name, List.of()));
  }

  /** The names that start with a prefix, of functions that follow a dot or of those that do not. */
  public List<String> complete(String prefix, boolean afterDot) {
    return byName.subMap(prefix, prefix + Character.MAX_VALUE).entrySet().stream()
        .filter(entry -> entry.getValue().stream().anyMatch(form -> form.followsDot == afterDot))
        .map(Map.Entry::getKey)
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** Every letter that a function takes, once; one that chooses a form has that form's doc. */
  public List<Option> options(String name) {
    Map<Character, Option> options = new TreeMap<>();
    List<Form> forms = forms(name);
    for (Form form : forms) {
      form.options.forEach(option -> options.putIfAbsent(option.letter, option));
    }
    for (Form form : forms) {
      for (int i = 0; i < form.when.length(); i++) {
        options.putIfAbsent(form.when.charAt(i), new Option(form.when.charAt(i), form.doc));
      }
    }
    return List.copyOf(options.values());
  }

  /** The name that a misspelt one is nearest to, if any is near. */
  public @Nullable String nearest(String name) {
    return Spelling.nearest(name, byName.keySet());
  }
}
