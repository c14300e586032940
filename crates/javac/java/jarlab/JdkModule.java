package jarlab;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import javax.tools.JavaFileManager.Location;
import javax.tools.JavaFileObject;

/** A module of the machine's own class library, or of a release's API as {@code PackReleases} lays it out. */
final class JdkModule implements Location {
    private static final String ADD_MODULES = "--add-modules=";
    private static final Set<String> MODULE_GROUPS = Set.of("ALL-SYSTEM", "ALL-MODULE-PATH");

    private final File folder;
    /** As a digit of base 36. Empty for the machine's own library. */
    private final String release;

    private JdkModule(File folder, String release) {
        this.folder = folder;
        this.release = release;
    }

    static List<JdkModule> of(String release) {
        List<JdkModule> modules = new ArrayList<>();
        for (File folder : new File(System.getProperty("java.home"), release.isEmpty() ? "modules" : "releases").listFiles()) {
            var module = new JdkModule(folder, release);
            if (release.equals("8") || module.descriptor() != null) {
                modules.add(module);
            }
        }
        return modules;
    }

    /** A build also adds modules of its libraries, which are on the class path here. */
    static String withoutUnknown(String option, List<JdkModule> modules) {
        if (!option.startsWith(ADD_MODULES)) {
            return option;
        }
        var known = new StringJoiner(",", ADD_MODULES, "").add("java.base");
        for (String name : option.substring(ADD_MODULES.length()).split(",")) {
            if (MODULE_GROUPS.contains(name) || modules.stream().anyMatch(module -> module.getName().equals(name))) {
                known.add(name);
            }
        }
        return known.toString();
    }

    JavaFileObject descriptor() {
        if (release.isEmpty()) {
            return new HostFile.InJdk(folder.getPath(), "module-info", "class");
        }
        List<JavaFileObject> files = new ArrayList<>();
        list("", files);
        return files.isEmpty() ? null : files.get(0);
    }

    void list(String prefix, List<JavaFileObject> into) {
        String[] names = new File(folder, prefix).list();
        for (String name : names == null ? new String[0] : names) {
            int dot = name.lastIndexOf('.');
            if (release.isEmpty() ? name.endsWith(".class") : dot > 0 && name.indexOf(release, dot) > 0) {
                into.add(new HostFile.InJdk(folder.getPath(), prefix.concat(name.substring(0, dot)), name.substring(dot + 1)));
            }
        }
    }

    @Override
    public String getName() {
        return folder.getName();
    }

    @Override
    public boolean isOutputLocation() {
        return false;
    }

    @Override
    public boolean isModuleOrientedLocation() {
        return false;
    }
}
