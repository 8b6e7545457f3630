-- nbdev links each definition to its source on GitHub. Until pyproject.toml names a repository
-- under [project.urls], those links have no host and lead nowhere, so they are dropped.
function Link(link)
  if link.target:match("^[./]*blob/") then return {} end
end
