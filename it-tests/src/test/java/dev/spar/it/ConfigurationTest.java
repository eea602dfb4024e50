package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.Spar;
import dev.spar.core.job.Settings;
import dev.spar.core.value.Formats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spar's configuration file, and esProc's. */
class ConfigurationTest {
  @TempDir Path folder;

  @AfterEach
  void restoreFormats() {
    Formats.configure(null, null, null);
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Spar open(String text) throws IOException {
    return Spar.builder().config(write("config", text)).open();
  }

  private static String run(Spar spar, String script) {
    return Notation.write(spar.compile(script).call().value());
  }

  @Test
  void theTimeZoneIsTheMachinesUnlessOneIsNamed() {
    assertThat(new Settings(Map.of()).zone()).isEqualTo(ZoneId.systemDefault());
    assertThat(new Settings(Map.of("spl.timeZone", "Asia/Tokyo")).zone()).hasToString("Asia/Tokyo");
    assertThatThrownBy(() -> open("spl.timeZone = Europe/Atlantis"))
        .hasMessageContainingAll("spl.timeZone must be a time zone", "not Europe/Atlantis");
  }

  @Test
  void propertiesNameSettingsAndDataSources() throws IOException {
    write("data/twice.spl", "=0");
    write("lib/twice.spl", "#n\n=n*2");
    Spar spar =
        open(
            """
            \uFEFFspl.home = data
            spl.splPath = missing;lib
            datasource.shop.url = jdbc:h2:mem:
            datasource.shop.autoConnect = true
            datasource.shop.property.DATABASE_TO_LOWER = TRUE
            datasource.locked.url = jdbc:h2:mem:
            datasource.locked.passwordEnv = SPAR_TEST_UNSET
            """);
    assertThat(spar.home()).isEqualTo(folder.resolve("data"));
    assertThat(spar.dataSources()).containsExactly("locked", "shop");
    assertThat(spar.find("twice")).contains(folder.resolve("lib/twice.spl"));
    assertThat(run(spar, "=[call(\"twice.spl\",4),shop.query(\"select 1 A\")]"))
        .isEqualTo("[8, [{a:1}]]");
    assertThatThrownBy(() -> spar.testConnection("locked")).hasMessageContaining("SPAR_TEST_UNSET");
    assertThatThrownBy(() -> run(spar, "=connect(\"shpo\")"))
        .hasMessageContaining("Did you mean shop?");
  }

  @Test
  void aSettingThatIsGivenOverridesTheFile() throws IOException {
    Path file = write("config", "spl.home=a");
    assertThat(Spar.builder().set("spl.home", folder).config(file).open().home()).isEqualTo(folder);
    assertThat(Spar.open().with(Map.of("spl.config", file.toString())).home())
        .isEqualTo(folder.resolve("a"));
  }

  @Test
  void raqsoftConfigIsRead() throws IOException {
    write("scripts/start.spl", ">env(startedBy,shop.query@1(\"select current_user\"))");
    write("data/a.csv", "d,n\n31.12.2024,none\n");
    Spar spar =
        open(
            """
            <?xml version="1.0" encoding="UTF-8"?>
            <Config Version="2"><Runtime>
              <DBList><DB name="shop">
                <property name="URL" value="jdbc:h2:mem:"/><property name="driver" value="org.h2.Driver"/>
                <property name="user" value="ada"/><property name="password" value=""/>
                <property name="autoConnect" value="true"/><property name="type" value="0"/>
                <extended name="DATABASE_TO_LOWER" value="TRUE"/>
              </DB></DBList>
              <Esproc>
                <dfxPathList><dfxPath>%s/scripts</dfxPath></dfxPathList><MAINPATH>%1$s/data</MAINPATH>
                <tempPath/><dateFormat>dd.MM.yyyy</dateFormat><nullStrings>none</nullStrings>
                <parallelNum>2</parallelNum><bufSize>65536</bufSize>
              </Esproc>
            </Runtime><Init><dfx>start.spl</dfx></Init></Config>
            """
                .formatted(folder));
    assertThat(run(spar, "=T(\"a.csv\")(1)\n=[year(A1.d),A1.n,startedBy,env(startedBy)]"))
        .isEqualTo("[2024, null, \"ada\", null]");
  }

  @Test
  void mistakesAreNamedAndPasswordsAreNot() throws IOException {
    assertThatThrownBy(() -> open("datasource.a.url=x\ndatasource.a.password=hunter2"))
        .hasMessageContaining("datasource.a.passwordEnv")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> open("datasource.a.url=x\ndatasource.a.usr=me"))
        .hasMessageContaining("Did you mean user?");
    assertThatThrownBy(() -> open("threads=2")).hasMessageContaining("starts with spl.");
    assertThatThrownBy(() -> open("spl.init=nothing.spl")).hasMessageContaining("nothing.spl");
    assertThatThrownBy(() -> Spar.builder().config(folder.resolve("none")).open())
        .hasMessageContaining("does not exist");
    Spar spar = open("datasource.a.url=jdbc:unknown:x?password=hunter2");
    assertThatThrownBy(() -> spar.testConnection("a"))
        .hasMessageContaining("drivers folder")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void anEntityIsNotRead() throws IOException {
    String xml =
        "<!DOCTYPE Config [<!ENTITY e SYSTEM \"%s\">]><Config><Init><SPL>&e;</SPL></Init></Config>";
    Path other = write("other.txt", "contents");
    assertThatThrownBy(() -> open(xml.formatted(other.toUri())))
        .hasMessageContaining("not expanded")
        .hasMessageNotContaining("contents");
  }
}
