<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.spar</groupId>
    <artifactId>spar</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>avatica-client</artifactId>
  <description>The remote JDBC driver, and the JDBC classes that both drivers share.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.calcite.avatica</groupId>
      <artifactId>avatica-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The remote driver as one jar. Of Avatica's HTTP client it needs only some utilities, and of its JSON none. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/spar-jdbc-${project.version}.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <minimizeJar>true</minimizeJar>
              <artifactSet>
                <includes>
                  <include>org.apache.calcite.avatica:avatica-core</include>
                  <include>com.google.protobuf:protobuf-java</include>
                  <include>org.jooq:joou-java-6</include>
                  <include>org.apache.httpcomponents.core5:httpcore5</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>org.apache.calcite.avatica:avatica-core</artifact>
                  <excludes>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.apache.httpcomponents.core5:httpcore5</artifact>
                  <includes>
                    <include>org/apache/hc/core5/util/*</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.apache.calcite.avatica</pattern>
                  <shadedPattern>dev.spar.jdbc.shaded.avatica</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.protobuf</pattern>
                  <shadedPattern>dev.spar.jdbc.shaded.protobuf</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.joou</pattern>
                  <shadedPattern>dev.spar.jdbc.shaded.joou</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.hc</pattern>
                  <shadedPattern>dev.spar.jdbc.shaded.hc</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
