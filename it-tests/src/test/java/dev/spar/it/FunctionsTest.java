package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.spar.api.Result;
import dev.spar.api.Spar;
import dev.spar.core.aggregate.AggregateExpr;
import dev.spar.core.error.Location;
import dev.spar.core.expr.Context;
import dev.spar.core.function.Example;
import dev.spar.core.function.Written;
import dev.spar.core.loop.FieldName;
import dev.spar.runtime.catalog.Catalog;
import dev.spar.runtime.catalog.Declaration;
import dev.spar.runtime.catalog.Form;
import dev.spar.runtime.catalog.ParameterSlot;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Holds every declaration to its method, its examples and the reference page. */
class FunctionsTest {
  private static final Path PAGE = Path.of("../docs/functions.md");
  private static final String LIBRARY = "dev.spar.runtime.library.";
  private static final Path INDEX =
      Path.of("../spl-runtime/src/main/resources/dev/spar/runtime/library/functions.txt");

  /** The first only fails, and no program for the second is on every machine. */
  private static final List<String> WITHOUT_EXAMPLE = List.of("system");

  @TempDir static Path folders;

  @BeforeAll
  static void fixTheLocale() {
    Locale.setDefault(Locale.US);
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @Test
  void theReferencePageIsCurrent() throws IOException {
    String current = ReferencePage.of(Spar.open().reference());
    if (Boolean.getBoolean("docs.update")) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE).equals(current))
        .withFailMessage("docs/functions.md is out of date: run this test with -Ddocs.update=true")
        .isTrue();
  }

  @Test
  void theIndexHasEveryName() throws IOException {
    Map<String, SortedSet<String>> names = new LinkedHashMap<>();
    for (Declaration form : Catalog.standard().all()) {
      String declaring = form.method().getDeclaringClass().getName();
      if (declaring.startsWith(LIBRARY)) {
        names
            .computeIfAbsent(declaring.substring(LIBRARY.length()), absent -> new TreeSet<>())
            .add(form.name() + "()");
      }
    }
    List<String> current =
        names.entrySet().stream()
            .map(line -> line.getKey() + " " + String.join(" ", line.getValue()))
            .toList();
    if (Boolean.getBoolean("docs.update")) {
      Files.write(INDEX, current);
    }
    assertThat(Files.readAllLines(INDEX))
        .as("run this test with -Ddocs.update=true")
        .isEqualTo(current);
  }

  @TestFactory
  Stream<DynamicTest> examplesGiveWhatTheySay() {
    return Catalog.standard().all().stream()
        .map(Declaration::method)
        .distinct()
        .flatMap(method -> Arrays.stream(method.getAnnotationsByType(Example.class)))
        .map(example -> dynamicTest(example.spl(), () -> run(example)));
  }

  private static void run(Example example) throws IOException {
    Spar spar =
        Spar.builder()
            .set("spl.home", Files.createTempDirectory(folders, ""))
            .output(text -> {})
            .open();
    try (Result result = spar.compile("=" + example.spl()).call().run()) {
      String actual = Notation.write(result.value());
      assertThat(Notation.agree(example.gives(), actual, false))
          .withFailMessage("%s gives %s, not %s", example.spl(), actual, example.gives())
          .isTrue();
    }
  }

  @TestFactory
  Stream<DynamicTest> declarationsAreWhole() {
    return Catalog.standard().all().stream()
        .map(declaration -> dynamicTest(declaration.declared().form(), () -> check(declaration)));
  }

  private static void check(Declaration declaration) {
    assertThat(Catalog.standard().find(declaration.name()))
        .as("the method's name starts with the function's")
        .anyMatch(found -> found.method().equals(declaration.method()));
    assertThat(declaration.declared().doc()).isNotBlank();
    if (!WITHOUT_EXAMPLE.contains(declaration.name())) {
      assertThat(declaration.method().getAnnotationsByType(Example.class))
          .as("examples")
          .isNotEmpty();
    }
    match(declaration.form(), declaration.slots());
  }

  /** The form names only parameters that exist, and all that a call cannot do without. */
  private static void match(Form form, List<ParameterSlot> slots) {
    List<ParameterSlot> left = new ArrayList<>(slots);
    takeNamed(form, left);
    assertThat(left.stream().filter(FunctionsTest::needsArgument).map(ParameterSlot::name))
        .as("parameters that the form lacks")
        .isEmpty();
  }

  private static void takeNamed(Form form, List<ParameterSlot> left) {
    if (!form.name().isEmpty()) {
      take(left, form.name(), slot -> slot.name().equals(form.name()) && slot.type() != List.class);
    }
    for (int i = 0; i < form.children().size(); i++) {
      Form child = form.children().get(i);
      if (form.repeats() && i == form.children().size() - 1) {
        ParameterSlot element =
            take(left, "List for " + child.firstName(), slot -> slot.type() == List.class)
                .element(child.firstName());
        Class<?> type = element.type();
        boolean compound =
            type.isRecord() && type != FieldName.class && type != AggregateExpr.class;
        assertThat(!compound || Modifier.isPublic(type.getModifiers()))
            .as("%s is public", type)
            .isTrue();
        match(child, compound ? element.components() : List.of(element));
      } else {
        takeNamed(child, left);
      }
    }
  }

  private static ParameterSlot take(
      List<ParameterSlot> left, String what, Predicate<ParameterSlot> fits) {
    ParameterSlot slot =
        left.stream()
            .filter(fits)
            .findFirst()
            .orElseThrow(() -> new AssertionError("no parameter " + what));
    left.remove(slot);
    return slot;
  }

  private static boolean needsArgument(ParameterSlot slot) {
    return !slot.isNullable()
        && slot.options().isEmpty()
        && !List.of(List.class, Context.class, Location.class, Written.class).contains(slot.type());
  }
}
